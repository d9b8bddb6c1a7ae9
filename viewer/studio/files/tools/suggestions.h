#pragma once

#include "viewer/studio/files/forms.h"
#include "viewer/studio/files/project.h"

namespace throng::studio {

/// Whether the key's type ever has suggestions.
bool has_suggestions(const FormKey& key);

/// Returns possible values for `key` in one of the item's tables. For a map, returns its keys.
std::vector<std::string> suggestions_for(const FormKey& key, const Item& item,
                                         const TomlNode& table, const Project& project);

/// Returns the TOML source of the initial value for a `key` that is added to `map`.
std::string initial_value_for(const FormKey& map, const std::string& key, const Item& item,
                              const TomlNode& table, const Project& project);

}  // namespace throng::studio
