#pragma once

#include "city/mesh/navmesh.h"
#include "city/model/congestion.h"

namespace throng::city {

/// Searches one tile's polygons from a start, and counts the time lost in jams. Detour's own search
/// knows only one cost for each polygon, and a polygon can be a whole hall.
class JamFlood {
 public:
  JamFlood(const Navmesh& navmesh, const Foothold& start, const GroundCosts& costs,
           const Congestion& congestion);

  /// The polygons from the start's to that one; empty if it cannot be reached.
  std::vector<std::uint16_t> corridor_to(std::uint16_t polygon) const;

 private:
  struct Visit {
    float cost = infinity;
    Vec2 entry;
    std::optional<std::uint16_t> previous;
  };

  std::vector<Visit> visits_;
};

}  // namespace throng::city
