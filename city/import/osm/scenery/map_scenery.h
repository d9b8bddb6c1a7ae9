#pragma once

#include "city/compile/city_draft.h"
#include "city/import/osm/map/map.h"

namespace throng::city {

/// Adds the markings between the lanes of a stretch of road.
void add_lane_lines(Scenery& scenery, const Tags& road, Level level, const Line& centre,
                    float half_width);

/// Adds trees, lawns, fences, rails, the sea and the asphalt. Call this after `draft_streets`.
void draft_scenery(const Map& map, CityDraft& draft);

}  // namespace throng::city
