#pragma once

#include "city/compile/city_draft.h"
#include "city/import/osm/streets/roads.h"

namespace throng::city {

/// Returns the usable ways of a map, each with its level. Steps that lead to a bridge, a tunnel or
/// an area on another level get that level, so that the climb happens on the steps.
std::vector<Way> ways_of(const Map& map);

/// Joins levels where their ways share a node, and where a way ends on an area. From each joint,
/// the ground ramps to the height of its level.
void draft_levels(const Map& map, std::span<const Way> ways, CityDraft& draft);

}  // namespace throng::city
