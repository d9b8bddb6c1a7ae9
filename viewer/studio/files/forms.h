// The schema of each type of file, which is loaded from forms.toml.
#pragma once

#include <functional>

#include "viewer/studio/files/text/toml_document.h"

namespace throng::studio {

struct FormKey {
  /// The types are explained at the top of forms.toml.
  enum class Type : std::uint8_t {
    text,
    value,
    number,
    flag,
    point,
    colour,
    choice,
    name,
    word,
    own,
    file,
    sentence,
    map,
    table
  };

  std::string name;
  Type type = Type::text;
  /// The type's arguments: choices, limits, an item type, or the name of a form.
  std::vector<std::string> arguments;
  std::string help;
  bool is_list = false;
  /// Whether the form shows the key even if the file does not set it.
  bool is_pinned = false;

  /// For the type `word`: whether the value is a place to go to, rather than an object to use.
  bool names_a_place() const { return name.starts_with("go") || name == "choice"; }
};

struct Form {
  std::vector<FormKey> keys;
  /// The fields that a new entry starts with.
  TomlDocument::Fields default_fields;

  /// Returns null if the form has no such key.
  const FormKey* find(std::string_view name) const;
};

/// Each item type but `rules` has a form of the same name.
const Form& form_named(std::string_view name);

using ValueVisitor = std::function<void(const FormKey*, const TomlNode&, const TomlPath&)>;
/// Visits each value in a table, recursing into sub-tables and visiting list elements singly. The
/// FormKey is null for a key that the form does not define.
void for_each_value(const TomlNode& table, const Form& form, const TomlPath& path,
                    const ValueVisitor& visit);

}  // namespace throng::studio
