#pragma once

#include "city/mesh/navmesh.h"
#include "city/model/routes/congestion.h"

namespace throng::city {

/// Dijkstra's search over one tile's polygons, counting the time lost in jams. Detour's own search
/// has only one cost per polygon, and a polygon can be a whole hall.
class CongestedTileSearch {
 public:
  CongestedTileSearch(const Navmesh& navmesh, const NavPoint& start, const GroundCosts& costs,
                      const Congestion& congestion);

  /// Returns the polygons from the start to `polygon`, or nothing if that cannot be reached.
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
