#include "base/place_names.h"

#include <fmt/core.h>

#include "base/text.h"

namespace throng::inline base {

std::string_view unquoted(std::string_view goal) {
  const bool is_quoted = goal.size() >= 2 && goal.starts_with('"') && goal.ends_with('"');
  return is_quoted ? goal.substr(1, goal.size() - 2) : goal;
}

void PlaceNames::add(PlaceId id, const std::string& name, const std::vector<std::string>& kinds,
                     bool is_reachable) {
  const auto add_to = [&](std::map<std::string, Entry>& entries, const std::string& spelling) {
    if (spelling.empty()) return;
    Entry& entry = entries.try_emplace(fold(spelling), Entry{spelling, {}}).first->second;
    if (is_reachable) entry.reachable.push_back(id);
  };
  add_to(names_, name);
  for (const std::string& kind : kinds) {
    add_to(kinds_, kind);
  }
}

std::vector<std::string> PlaceNames::spellings_in(const std::map<std::string, Entry>& entries) {
  std::vector<std::string> all;
  for (const auto& [key, entry] : entries) {
    if (!entry.reachable.empty()) all.push_back(entry.spelling);
  }
  return all;
}

const PlaceNames::Entry* PlaceNames::entry_for(std::string_view goal) const {
  const auto look_in = [](const std::map<std::string, Entry>& entries, const std::string& key) {
    const auto found = entries.find(key);
    return found == entries.end() ? nullptr : &found->second;
  };
  const std::string key = fold(unquoted(goal));
  const Entry* named = look_in(names_, key);
  const Entry* of_kind = look_in(kinds_, key);
  if (named != nullptr && (of_kind == nullptr || unquoted(goal) != goal)) return named;
  // The rule grammar drops "the" as an article, but the word can be part of a name.
  return of_kind != nullptr ? of_kind : look_in(names_, "the " + key);
}

std::span<const PlaceId> PlaceNames::find(std::string_view goal) const {
  const Entry* entry = entry_for(goal);
  return entry == nullptr ? std::span<const PlaceId>{} : entry->reachable;
}

std::string PlaceNames::explain_not_found(std::string_view goal) const {
  if (const Entry* entry = entry_for(goal)) {
    return fmt::format("\"{}\" cannot be reached on foot", entry->spelling);
  }
  NearMatch match(unquoted(goal));
  for (const auto* entries : {&kinds_, &names_}) {
    for (const auto& [key, entry] : *entries) {
      match.consider(entry.spelling);
    }
  }
  return fmt::format("no place has the name or kind \"{}\"{}", unquoted(goal), match.hint());
}

}  // namespace throng::inline base
