#include "viewer/studio/files/forms.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/error.h"
#include "base/text.h"

namespace throng::studio {
namespace {

/// Parses a line of forms.toml, such as `*many name process: help`.
Key key_from(const Node& line) {
  constexpr std::array<std::string_view, 14> types{"text",   "value",    "number", "flag", "point",
                                                   "colour", "choice",   "name",   "word", "own",
                                                   "file",   "sentence", "map",    "table"};
  Key key{line.key};
  std::string_view head = std::string_view(line.text).substr(0, line.text.find(':'));
  key.help = trim(std::string_view(line.text).substr(head.size() + 1));
  const auto takes = [&](std::string_view mark) {
    const bool has_it = head.starts_with(mark);
    if (has_it) head.remove_prefix(mark.size());
    return has_it;
  };
  key.is_prominent = takes("*");
  key.is_list = takes("many ");
  const auto* type = std::ranges::find_if(types, takes);
  if (type == types.end()) throw Failure("forms.toml: {} has no type", line.key);
  key.type = static_cast<Key::Type>(type - types.begin());
  for (const std::string_view detail : split(head, ',')) {
    if (!trim(detail).empty()) key.details.emplace_back(trim(detail));
  }
  return key;
}

void read_form(const Node& table, const Document& all, Form& form) {
  for (const Node& line : table.children) {
    if (line.key == "+") {
      std::ranges::for_each(
          line.entries(), [&](const Node& other) { read_form(all.root()[other.text], all, form); });
    } else if (line.key == "new") {
      for (const Node& field : line.children) {
        form.first_fields.emplace_back(field.key, all.spelling_of(field));
      }
    } else {
      form.keys.push_back(key_from(line));
    }
  }
}

}  // namespace

const Key* Form::find(std::string_view name) const {
  const auto found =
      std::ranges::find_if(keys, [&](const Key& any) { return is_same_key(any.name, name); });
  return found == keys.end() ? nullptr : &*found;
}

const Form& form_named(std::string_view name) {
  static const auto forms = [] {
    const std::map<std::string, std::string> files{
#include "studio_forms.inc"
    };
    const Document all(files.at("forms.toml"), "forms.toml");
    std::map<std::string, Form> read;
    for (const Node& table : all.root().children) {
      read_form(table, all, read[table.key]);
    }
    return read;
  }();
  return forms.at(std::string(name));
}

void for_each_value(const Node& table, const Form& form, const Address& address,
                    const std::function<void(const Key*, const Node&, const Address&)>& visit) {
  for (const Node& node : table.children) {
    const Key* key = form.find(node.key);
    if (key == nullptr || (!key->is_list && key->type != Key::Type::table)) {
      visit(key, node, address / node.key);
      continue;
    }
    for (std::size_t index = 0; index < node.entries().size(); ++index) {
      const Node& entry = node.entries()[index];
      if (key->type != Key::Type::table) {
        visit(key, entry, address / node.key / index);
      } else if (entry.type == Node::Type::table) {
        for_each_value(entry, form_named(key->details.front()), address / node.key / index, visit);
      }
    }
  }
}

}  // namespace throng::studio
