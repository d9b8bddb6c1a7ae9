#pragma once

#include "city/compile/city_draft.h"
#include "city/import/osm/streets/road_nodes.h"

namespace throng::city {

inline constexpr float crossing_half_width = 1.5F;

/// A crossing that the map implies but does not draw.
struct InferredCrossing {
  const Way* road = nullptr;
  /// The line runs from one sidewalk to the other.
  Segment across;
  /// Only a crossing that the map tags can be marked.
  bool is_marked = false;
  /// The points that doors and stops may be linked to, on a side that has no sidewalk.
  Line bare_ends;
};

/// A scrap of sidewalk that leads round a corner, or to a crossing on a side that has no sidewalk.
struct Landing {
  const Way* road = nullptr;
  /// The ground is what of this shape lies off the carriageways.
  Shape shape;
};

struct InferredCrossings {
  std::vector<InferredCrossing> crossings;
  std::vector<Landing> landings;
};

/// Infers a crossing at each node that is tagged as one, and guesses those that people need: over
/// the arms of junctions, where a path or a sidewalk ends, at houses and stops that have no
/// sidewalk on their side, and along roads that would otherwise have none for too long.
InferredCrossings infer_crossings(const Map& map, std::span<const Way> ways,
                                  std::span<const Road> roads, const RoadNodes& nodes,
                                  const StreetBounds& bounds, CityDraft& draft);

}  // namespace throng::city
