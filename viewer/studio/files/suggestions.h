#pragma once

#include "viewer/studio/files/forms.h"
#include "viewer/studio/files/project.h"

namespace throng::studio {

/// Whether the key's type ever has suggestions.
bool has_suggestions(const Key& key);

/// Returns possible values for `key` in one of the item's tables. For a map, returns its keys.
std::vector<std::string> suggestions_for(const Key& key, const Item& item, const Node& table,
                                         const Project& project);

/// Returns the TOML source of the initial value for a `key` that is added to `map`.
std::string first_value_for(const Key& map, const std::string& key, const Item& item,
                            const Node& table, const Project& project);

}  // namespace throng::studio
