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
  explicit Router(const Atlas& atlas, Profiles profiles = stock_profiles());
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;
  ~Router();

  /// Updates the router after the atlas's overlay has changed in the given patches. Returns the
  /// number of navmesh tiles that were rebuilt.
  std::size_t refresh(std::span<const Patch> changed);

  /// Rebuilds the pedestrian graph after the atlas's shafts have changed.
  void refresh_shafts();

  /// Later routes include the time lost in these jams.
  void set_congestion(Congestion congestion);
  const Congestion& congestion() const { return congestion_; }

  /// This is safe to call from several threads at once.
  RouteAnswer route(const RouteQuery& query) const;
  /// Answers many queries in parallel.
  std::vector<RouteAnswer> route_all(std::span<const RouteQuery> queries) const;

 private:
  class SearchState;

  const Atlas& atlas_;
  Profiles profiles_;
  Navmesh navmesh_;
  Congestion congestion_;
  std::unique_ptr<SearchState> state_;
};

}  // namespace throng::city
