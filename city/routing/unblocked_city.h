#pragma once

#include <mutex>

#include "city/model/atlas.h"
#include "city/model/routes/route.h"
#include "city/routing/reachability.h"

namespace throng::city {

/// The city as it would be with every closure, obstacle and tag undone, and with every lift that it
/// has ever had. It tells a way that is blocked for now from one that cannot open. It is safe to
/// share between threads.
class UnblockedCity {
 public:
  /// Placed buildings stay, since they cannot be removed.
  UnblockedCity(const Atlas& atlas, Navmesh compiled, std::span<const Shaft> shafts);

  const Navmesh& navmesh() const { return navmesh_; }
  std::optional<PolygonRef> polygon_at(Position start) const;
  /// `goals` is empty for a route to the query's point.
  bool has_route(const RouteQuery& query, std::span<const PlaceId> goals,
                 const GroundCosts& costs) const;
  /// `costs` must be the same object whenever it is the same profile.
  const Reachability& reachability(const GroundCosts& costs) const;

 private:
  Navmesh navmesh_;
  WalkGraph graph_;
  mutable std::mutex mutex_;
  mutable std::map<const GroundCosts*, Reachability> by_profile_;
};

}  // namespace throng::city
