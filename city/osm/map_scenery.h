#pragma once

#include "city/compile/plan.h"
#include "city/osm/tags.h"

namespace throng::city {

/// Whether it is read from a map for its looks alone.
bool is_scenic_line(const Tags& tags);
std::optional<Cover::Kind> cover_of(const Tags& tags);
Architecture architecture_of(const Tags& tags);

/// The lines between the lanes of a stretch of road.
void add_lane_lines(Scenery& scenery, const Tags& road, Level level, const Line& centre,
                    float half_width);

/// Adds trees, lawns, fences, rails, the sea and the asphalt. Call this once the streets are
/// planned.
void plan_scenery(const Map& map, Plan& plan);

}  // namespace throng::city
