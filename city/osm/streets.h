#pragma once

#include "city/compile/doors.h"
#include "city/osm/roads.h"

namespace throng::city {

/// What streets are fitted between.
struct StreetBounds {
  SegmentIndex building_walls;
  /// Fences, banks, railways and ways that nobody may walk on.
  SegmentIndex barriers;
};

/// Adds the ways to the plan, level by level: roadways, sidewalks, crossings, junctions and
/// footways. Returns the lines of those on the ground.
StreetLines plan_streets(const Map& map, std::span<const Way> ways, const StreetBounds& bounds,
                         RoadWidths& widths, Plan& plan);

}  // namespace throng::city
