#pragma once

#include "viewer/studio/files/forms.h"
#include "viewer/studio/files/project.h"

namespace throng::studio {

/// Whether there can be any for that key.
bool has_suggestions(const Key& key);

/// What the key could be in that table of the item. For a map, they are its keys.
std::vector<std::string> suggestions_for(const Key& key, const Item& item, const Node& table,
                                         const Project& project);

/// As it is spelt, for a key that is added to such a map.
std::string first_value_for(const Key& map, const std::string& key, const Item& item,
                            const Node& table, const Project& project);

}  // namespace throng::studio
