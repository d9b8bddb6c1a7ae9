#pragma once

#include "city/compile/city_draft.h"
#include "city/import/osm/map/tags.h"

namespace throng::city {

/// Whether a way with these tags is drawn as scenery.
bool is_scenery_line(const Tags& tags);
std::optional<LandCover::Kind> land_cover_of(const Tags& tags);
BuildingAppearance appearance_of(const Tags& tags);

/// Adds the markings between the lanes of a stretch of road.
void add_lane_lines(Scenery& scenery, const Tags& road, Level level, const Line& centre,
                    float half_width);

/// Adds trees, lawns, fences, rails, the sea and the asphalt. Call this after `draft_streets`.
void draft_scenery(const Map& map, CityDraft& draft);

}  // namespace throng::city
