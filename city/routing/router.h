#pragma once

#include <memory>
#include <span>

#include "city/mesh/navmesh.h"
#include "city/model/atlas.h"
#include "city/model/routes/congestion.h"
#include "city/model/routes/profile.h"
#include "city/model/routes/route.h"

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

  /// Later routes include the time lost in these jams.
  void set_congestion(Congestion congestion);
  const Congestion& congestion() const { return congestion_; }

  /// These two first catch up with the overlay, so only one thread may call them at a time.
  RouteAnswer route(const RouteQuery& query) const;
  /// Answers many queries in parallel.
  std::vector<RouteAnswer> route_all(std::span<const RouteQuery> queries) const;

 private:
  class SearchState;

  RouteAnswer find_route(const RouteQuery& query) const;

  const Atlas& atlas_;
  Congestion congestion_;
  std::unique_ptr<SearchState> state_;
};

}  // namespace throng::city
