#pragma once

#include "city/model/atlas.h"
#include "city/model/routes/road_search.h"
#include "city/model/routes/route.h"

namespace throng::city {

struct RoadRoute {
  /// The route's waypoints are nodes of the road graph, and have zero width.
  RouteAnswer answer;
  /// The names of the streets that the route follows, in order.
  std::vector<std::string> streets;
};

/// Finds the quickest route for a bicycle, a car or a bus. It is safe to share between threads.
class RoadRouter {
 public:
  explicit RoadRouter(const Atlas& atlas) : atlas_(atlas), search_(atlas.city().roads) {}

  /// Routes from the node nearest `from` to the quickest of `ends`. An end is skipped if its
  /// nearest reachable node is over `tolerance` metres farther away than its nearest node.
  /// `rules` are those at the time of travel.
  RoadRoute route(TravelMode travel_mode, Position from, std::span<const Vec2> ends,
                  float tolerance, const RoadRules* rules = nullptr) const;

 private:
  const Atlas& atlas_;
  RoadSearch search_;
};

}  // namespace throng::city
