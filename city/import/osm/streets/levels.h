#pragma once

#include "city/compile/city_draft.h"
#include "city/import/osm/streets/roads.h"

namespace throng::city {

/// The height difference between consecutive OpenStreetMap `layer` values, in metres.
inline constexpr float layer_height = 4.5F;

/// Returns the usable ways of a map, each with its level. Steps that lead to a bridge or a tunnel
/// get its level, so that the climb happens on the steps.
std::vector<Way> ways_of(const Map& map);

/// Joins levels where their ways share a node, and ramps each way from there to its level's height.
void draft_levels(const Map& map, std::span<const Way> ways, CityDraft& draft);

}  // namespace throng::city
