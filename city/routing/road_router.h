#pragma once

#include "city/model/atlas.h"
#include "city/model/road_search.h"
#include "city/model/route.h"

namespace throng::city {

struct RoadRoute {
  /// Its waypoints are the nodes of the graph, and have no room beside them.
  RouteAnswer answer;
  /// The names of the streets that it follows, in order.
  std::vector<std::string> streets;
};

/// Finds the quickest way for a bicycle, a car or a bus. Safe to share between threads.
class RoadRouter {
 public:
  explicit RoadRouter(const Atlas& atlas) : atlas_(atlas), search_(atlas.city().roads) {}

  /// From the node nearest `from` to the one that comes nearest to any of `ends`. Fails if that is
  /// more than `tolerance` farther from it than some node which cannot be reached.
  RoadRoute route(Traveller traveller, Position from, std::span<const Vec2> ends,
                  float tolerance) const;

 private:
  const Atlas& atlas_;
  RoadSearch search_;
};

}  // namespace throng::city
