#pragma once

#include "city/import/osm/streets/roads.h"

namespace throng::city {

/// A crossing that the map implies but does not draw.
struct InferredCrossing {
  const MapLine* road = nullptr;
  /// The line runs from one sidewalk to the other.
  Segment across;
  bool is_marked = true;
};

/// A node where three or more stretches of road meet.
struct Junction {
  Vec2 centre;
  /// The half width of the widest road.
  float radius = 0;
  int arms = 0;
};

using Junctions = std::map<OsmId, Junction>;

Junctions find_junctions(std::span<const Road> roads);

/// Returns the pieces that have a carriageway of their own, which people must cross.
std::vector<const RoadPiece*> carriageways_of(std::span<const Road> roads);

/// Infers crossings at nodes that are tagged as such, where a path ends on a road, and over each
/// arm of a junction that has no crossing nearby.
std::vector<InferredCrossing> infer_crossings(const Map& map, std::span<const Way> ways,
                                              std::span<const Road> roads,
                                              const Junctions& junctions);

}  // namespace throng::city
