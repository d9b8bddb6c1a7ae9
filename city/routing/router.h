#pragma once

#include <memory>
#include <span>

#include "city/mesh/navmesh.h"
#include "city/model/atlas.h"
#include "city/model/routes/congestion.h"
#include "city/model/routes/profile.h"
#include "city/model/routes/route.h"
#include "city/routing/reachability.h"

namespace throng::city {

/// Finds the cheapest walking routes: across tiles on the pedestrian graph, and within each tile on
/// the navmesh.
class Router {
 public:
  explicit Router(const Atlas& atlas, const Profiles& profiles = stock_profiles());
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;
  ~Router();

  /// Call this after any change to the atlas's overlay, with the ground that it affected. The work
  /// is left for the next route, so each tile is built once, however many changes touch it. Returns
  /// the tiles that the patches touch, in order of id.
  std::vector<TileId> invalidate(std::span<const Patch> changed = {});
  /// The number of times that a tile's navmesh has been built.
  std::size_t tiles_built() const;

  /// The lifts that the city has had. A way that needs one counts as blocked, not as impossible.
  void set_former_shafts(std::vector<Shaft> shafts);

  /// A later route goes round one of these jams if a really different way is clearly quicker.
  void set_congestion(Congestion congestion);
  const Congestion& congestion() const { return congestion_; }

  /// These three first catch up with the overlay, so only one thread may call them at a time.
  RouteAnswer route(const RouteQuery& query) const;
  /// Answers many queries in parallel.
  std::vector<RouteAnswer> route_all(std::span<const RouteQuery> queries) const;
  /// Queries that differ only in their starts have a route, or have none, if those are in the same
  /// part. Returns nothing for a start off the navmesh. `polygon` caches where the start is, and
  /// must be reset when its tile changes.
  std::optional<Reachability::Part> part_at_start(const RouteQuery& query,
                                                  std::optional<PolygonRef>& polygon) const;

 private:
  class SearchState;

  RouteAnswer find_route(const RouteQuery& query) const;

  const Atlas& atlas_;
  Congestion congestion_;
  std::unique_ptr<SearchState> state_;
};

}  // namespace throng::city
