#include "viewer/studio/files/forms.h"

#include <array>
#include <map>

#include "base/error.h"
#include "base/text.h"

namespace throng::studio {
namespace {

/// Parses a line of forms.toml, such as `*many name process: help`.
FormKey parse_form_key(const TomlNode& line) {
  constexpr std::array<std::string_view, 14> types{"text",   "value",    "number", "flag", "point",
                                                   "colour", "choice",   "name",   "word", "own",
                                                   "file",   "sentence", "map",    "table"};
  FormKey key{line.key};
  std::string_view head = std::string_view(line.text).substr(0, line.text.find(':'));
  key.help = trim(std::string_view(line.text).substr(head.size() + 1));
  const auto consume = [&](std::string_view mark) {
    const bool has_it = head.starts_with(mark);
    if (has_it) head.remove_prefix(mark.size());
    return has_it;
  };
  key.is_pinned = consume("*");
  key.is_list = consume("many ");
  const auto* type = std::ranges::find_if(types, consume);
  if (type == types.end()) throw Failure("forms.toml: {} has no type", line.key);
  key.type = static_cast<FormKey::Type>(type - types.begin());
  for (const std::string_view argument : split(head, ',')) {
    if (!trim(argument).empty()) key.arguments.emplace_back(trim(argument));
  }
  return key;
}

void read_form(const TomlNode& table, const TomlDocument& all, Form& form) {
  for (const TomlNode& line : table.children) {
    if (line.key == "+") {
      std::ranges::for_each(line.entries(), [&](const TomlNode& other) {
        read_form(all.root()[other.text], all, form);
      });
    } else if (line.key == "new") {
      for (const TomlNode& field : line.children) {
        form.default_fields.emplace_back(field.key, all.source_of(field));
      }
    } else {
      form.keys.push_back(parse_form_key(line));
    }
  }
}

}  // namespace

const FormKey* Form::find(std::string_view name) const {
  const auto found =
      std::ranges::find_if(keys, [&](const FormKey& any) { return is_same_key(any.name, name); });
  return found == keys.end() ? nullptr : &*found;
}

const Form& form_named(std::string_view name) {
  static const auto forms = [] {
    const std::map<std::string, std::string> files{
#include "studio_forms.inc"
    };
    const TomlDocument all(files.at("forms.toml"), "forms.toml");
    std::map<std::string, Form> read;
    for (const TomlNode& table : all.root().children) {
      read_form(table, all, read[table.key]);
    }
    return read;
  }();
  return forms.at(std::string(name));
}

void for_each_value(const TomlNode& table, const Form& form, const TomlPath& path,
                    const ValueVisitor& visit) {
  for (const TomlNode& node : table.children) {
    const FormKey* key = form.find(node.key);
    if (key == nullptr || (!key->is_list && key->type != FormKey::Type::table)) {
      visit(key, node, path / node.key);
      continue;
    }
    for (std::size_t index = 0; index < node.entries().size(); ++index) {
      const TomlNode& entry = node.entries()[index];
      if (key->type != FormKey::Type::table) {
        visit(key, entry, path / node.key / index);
      } else if (entry.type == TomlNode::Type::table) {
        for_each_value(entry, form_named(key->arguments.front()), path / node.key / index, visit);
      }
    }
  }
}

}  // namespace throng::studio
