#pragma once

#include <memory>
#include <span>

#include "city/model/atlas.h"
#include "city/model/route.h"

namespace throng::city {

/// Finds the cheapest way on foot: across tiles on the pedestrian graph, and within the first and
/// last tile on the navmesh.
class Router {
 public:
  explicit Router(const Atlas& atlas);
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;
  ~Router();

  /// Safe to call from several threads at once.
  RouteAnswer route(const RouteQuery& query) const;
  /// The same, for many queries, spread over the threads that oneTBB allows.
  std::vector<RouteAnswer> route_all(std::span<const RouteQuery> queries) const;

 private:
  struct Tables;

  std::unique_ptr<Tables> tables_;
};

}  // namespace throng::city
