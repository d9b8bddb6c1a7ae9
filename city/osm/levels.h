#pragma once

#include "city/compile/plan.h"
#include "city/osm/roads.h"

namespace throng::city {

/// From one `layer` to the next.
inline constexpr float layer_height = 4.5F;

/// The ways of a map that somebody can use, each with its level. Steps that lead to a bridge or a
/// tunnel count as part of it, so that it is they that climb.
std::vector<Way> ways_of(const Map& map);

/// Joins the levels where their ways share a node, and ramps each way from there to its own height.
void plan_levels(const Map& map, std::span<const Way> ways, Plan& plan);

}  // namespace throng::city
