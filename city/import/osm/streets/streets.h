#pragma once

#include "city/compile/door_placer.h"
#include "city/import/osm/streets/roads.h"

namespace throng::city {

/// The obstacles that streets are fitted between.
struct StreetBounds {
  SegmentIndex building_walls;
  /// Fences, banks, railways and ways that nobody may walk on.
  SegmentIndex barriers;
};

/// Adds the ways to the draft, level by level: roadways, sidewalks, crossings, junctions and
/// footways. Returns the lines of the ways on the ground level.
StreetLines draft_streets(const Map& map, std::span<const Way> ways, const StreetBounds& bounds,
                          RoadWidths& widths, CityDraft& draft);

}  // namespace throng::city
