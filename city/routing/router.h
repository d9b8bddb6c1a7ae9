#pragma once

#include <memory>
#include <span>

#include "city/mesh/navmesh.h"
#include "city/model/atlas.h"
#include "city/model/congestion.h"
#include "city/model/profile.h"
#include "city/model/route.h"

namespace throng::city {

/// Finds the cheapest way on foot: across tiles on the pedestrian graph, and within each on the
/// navmesh.
class Router {
 public:
  explicit Router(const Atlas& atlas, Profiles profiles = stock_profiles());
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;
  ~Router();

  /// Catches up with the atlas's overlay, after that ground has changed. Returns how many tiles it
  /// rebuilt.
  std::size_t refresh(std::span<const Patch> changed);

  /// The same, after the shafts have changed.
  void notice_shafts();

  /// Routes from now on count the time lost in these jams.
  void set_congestion(Congestion congestion);
  const Congestion& congestion() const { return congestion_; }

  /// Safe to call from several threads at once.
  RouteAnswer route(const RouteQuery& query) const;
  /// The same, for many queries, spread over the threads that oneTBB allows.
  std::vector<RouteAnswer> route_all(std::span<const RouteQuery> queries) const;

 private:
  class Tables;

  const Atlas& atlas_;
  Profiles profiles_;
  Navmesh navmesh_;
  Congestion congestion_;
  std::unique_ptr<Tables> tables_;
};

}  // namespace throng::city
