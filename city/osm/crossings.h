#pragma once

#include "city/osm/roads.h"

namespace throng::city {

/// A crossing that the map implies but does not draw.
struct Crossing {
  const Road* road = nullptr;
  /// From sidewalk to sidewalk.
  Segment across;
  bool is_marked = true;
};

/// Where three or more stretches of road meet.
struct Junction {
  Vec2 centre;
  /// The half width of the widest.
  float radius = 0;
};

std::map<OsmId, Junction> find_junctions(std::span<const Road> roads);

/// Crossings at nodes tagged as such, where a path ends on a road, and over each arm of a junction
/// that has none nearby.
std::vector<Crossing> infer_crossings(const Map& map, std::span<const Way> ways,
                                      std::span<const Road> roads,
                                      const std::map<OsmId, Junction>& junctions);

}  // namespace throng::city
