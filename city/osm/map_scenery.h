#pragma once

#include "city/compile/plan.h"
#include "city/osm/tags.h"

namespace throng::city {

/// Whether a way with these tags is drawn as scenery.
bool is_scenic_line(const Tags& tags);
std::optional<Cover::Kind> cover_of(const Tags& tags);
Architecture architecture_of(const Tags& tags);

/// Adds the markings between the lanes of a stretch of road.
void add_lane_lines(Scenery& scenery, const Tags& road, Level level, const Line& centre,
                    float half_width);

/// Adds trees, lawns, fences, rails, the sea and the asphalt. Call this after `draft_streets`.
void plan_scenery(const Map& map, Plan& plan);

}  // namespace throng::city
