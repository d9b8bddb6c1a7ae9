#pragma once

#include "city/compile/plan.h"
#include "city/osm/map.h"
#include "city/segment_index.h"

namespace throng::city {

/// The lines along which people and vehicles move, for tying entrances to them.
struct StreetLines {
  /// Sidewalks and shared streets.
  std::vector<Segment> street_sides;
  /// Other footways, which may well be a courtyard's.
  std::vector<Segment> paths;
  std::vector<Segment> roads;
};

/// Adds the map's streets to the plan: roadways, sidewalks, crossings, junctions and footways.
StreetLines plan_streets(const Map& map, const SegmentIndex& building_walls, Plan& plan);

}  // namespace throng::city
