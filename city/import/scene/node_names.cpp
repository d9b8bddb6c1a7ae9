#include "city/import/scene/node_names.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"

namespace throng::city {
namespace {

const std::map<std::string, NodeRole>& roles() {
  using enum NodeRole;
  static const std::map<std::string, NodeRole> by_prefix{
      {"sidewalk", sidewalk}, {"crossing", crossing}, {"roadway", roadway}, {"road", roadway},
      {"junction", junction}, {"square", square},     {"park", park},       {"parcel", parcel},
      {"floor", room},        {"room", room},         {"stairs", stairs},   {"ramp", ramp},
      {"water", water},       {"building", building}, {"wall", wall},       {"obstacle", obstacle},
      {"door", door},         {"place", place},       {"object", object},   {"decor", decor},
      {"street", street},     {"block", block},       {"quarter", quarter}};
  return by_prefix;
}

std::string_view without_number(std::string_view name, char separator) {
  const std::size_t last = name.find_last_not_of("0123456789");
  const bool is_numbered =
      last != std::string_view::npos && last + 1 < name.size() && name[last] == separator;
  return is_numbered ? name.substr(0, last) : name;
}

/// Removes the first word from `name`, and returns it folded.
std::string first_word(std::string_view& name) {
  const std::size_t end = std::min(name.find_first_of("_ "), name.size());
  std::string word = fold(name.substr(0, end));
  name.remove_prefix(std::min(end + 1, name.size()));
  return word;
}

std::string label_of(std::string_view rest) {
  const std::string label = underscores_to_spaces(rest);
  return label.find_first_not_of("0123456789 ") == std::string::npos ? ""
                                                                     : std::string(trim(label));
}

/// Only a name with an underscore counts as an attempt at the convention. Short words resemble each
/// other by chance, like `lamp` and `ramp`, so for those this returns a hint instead of throwing.
std::string check_spelling(const std::string& name, const std::string& prefix) {
  constexpr std::size_t min_typo_length = 6;
  NearMatch match(prefix);
  for (const auto& [known, role] : roles()) {
    if (known.starts_with(prefix.substr(0, 1)) &&
        std::abs(std::ssize(known) - std::ssize(prefix)) <= 1)
      match.consider(known);
  }
  if (name.find('_') == std::string::npos || match.best().empty()) return "";
  std::string hint =
      fmt::format("; did you mean \"{}{}\"?", match.best(), name.substr(name.find_first_of("_ ")));
  if (prefix.size() < min_typo_length) return hint;
  throw InputError("node \"{}\" looks mistyped{} If it is only to be shown, call it \"decor_{}\"",
                   name, hint, name);
}

}  // namespace

std::string_view name_of(NodeRole role) {
  // Where a role has two words, the later in the alphabet is the canonical one: `roadway`, `room`.
  const auto found = std::find_if(roles().rbegin(), roles().rend(),
                                  [&](const auto& entry) { return entry.second == role; });
  return found == roles().rend() ? std::string_view() : found->first;
}

NodeName read_names(const std::vector<std::string>& path) {
  NodeName result;
  for (const std::string& name : path) {
    std::string_view rest = without_number(trim(name), '.');
    const std::string prefix = first_word(rest);
    const auto known = roles().find(prefix);
    if (result.role == NodeRole::decor) break;
    if (known == roles().end()) {
      if (result.role == NodeRole::unnamed) result.hint = check_spelling(name, prefix);
      continue;
    }
    const NodeRole role = known->second;
    if (role == NodeRole::block) result.block = rest;
    if (role == NodeRole::quarter) result.quarter = label_of(rest);
    if (role == NodeRole::street) result.street = label_of(rest);
    if (role >= NodeRole::street) continue;
    result.role = role;
    result.kind = role == NodeRole::place || role == NodeRole::object ? first_word(rest) : "";
    result.label = label_of(rest);
  }
  if (result.street.empty() && result.role <= NodeRole::roadway)
    result.street = without_number(result.label, ' ');
  return result;
}

}  // namespace throng::city
