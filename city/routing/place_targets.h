#pragma once

#include <optional>
#include <span>
#include <vector>

#include "city/model/atlas.h"
#include "city/routing/graph_search.h"

namespace throng::city {

/// A route can end at an access point that is within this many metres of the navmesh.
inline constexpr float target_snap_radius = 0.35F;
/// A route to a point may end this many metres from it.
inline constexpr float point_tolerance = 2.5F;
/// A start within this many metres of the navmesh counts as on it.
inline constexpr float start_tolerance = 0.5F;

/// Returns the nearest point of the navmesh within `radius` that no wall hides from the position.
std::optional<NavPoint> nav_point_in_sight(Position at, float radius, const Atlas& atlas,
                                           NavmeshQuery& query);

/// Where on the navmesh a route to each place can end.
class PlaceTargets {
 public:
  PlaceTargets(const Atlas& atlas, const Navmesh& navmesh);

  /// Locates the places that are new, and those whose access points are on the rebuilt tiles.
  void update(std::span<const TileId> rebuilt);
  /// Appends the place's targets, except those at closed doors.
  void append_open(PlaceId place, bool has_key, std::vector<Target>& targets) const;

 private:
  void locate(PlaceId id, NavmeshQuery& query);

  const Atlas& atlas_;
  const Navmesh& navmesh_;
  Table<PlaceId, std::vector<Target>> targets_;
  /// The places that may have a target on each tile.
  Table<TileId, std::vector<PlaceId>> places_on_;
  std::uint32_t renumberings_;
};

}  // namespace throng::city
