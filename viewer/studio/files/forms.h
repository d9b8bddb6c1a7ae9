// What the studio knows of the keys of each file. forms.toml lists them.
#pragma once

#include <functional>

#include "viewer/studio/files/document.h"

namespace throng::studio {

struct Key {
  /// As forms.toml explains them.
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
  /// What follows the type: choices, limits, a sort, or the name of a form.
  std::vector<std::string> details;
  std::string help;
  bool is_list = false;
  /// It is shown even where it is not set.
  bool is_prominent = false;

  /// For a word: it says where people go, rather than what they use.
  bool names_a_place() const { return name.starts_with("go") || name == "choice"; }
};

struct Form {
  std::vector<Key> keys;
  /// Those of a new entry.
  Document::Fields first_fields;

  /// Null if it has none of that name.
  const Key* find(std::string_view name) const;
};

/// Each sort of file has one of its name.
const Form& form_named(std::string_view name);

/// Visits each value in a table with its key, also within the tables in it, and each entry of a
/// list by itself. The key is null for one that the form does not have.
void for_each_value(const Node& table, const Form& form, const Address& address,
                    const std::function<void(const Key*, const Node&, const Address&)>& visit);

}  // namespace throng::studio
