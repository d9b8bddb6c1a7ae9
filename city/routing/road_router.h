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
  explicit RoadRouter(const Atlas& atlas, const Calendar& calendar = {})
      : atlas_(atlas), calendar_(calendar), search_(atlas.city().roads) {}

  /// Later routes obey the rules that hold at that tick. No route may be in progress.
  void set_time(Tick tick);
  /// A tick since which the rules have not changed.
  Tick rules_since() const { return rules_since_; }

  /// Routes from the node nearest `from` to the quickest of `ends`. An end is skipped if its
  /// nearest reachable node is over `tolerance` metres farther away than its nearest node.
  RoadRoute route(TravelMode travel_mode, Position from, std::span<const Vec2> ends,
                  float tolerance) const;

 private:
  const Atlas& atlas_;
  Calendar calendar_;
  RoadSearch search_;
  Tick rules_since_ = 0;
  RoadRules rules_{search_.roads(), calendar_, rules_since_};
};

}  // namespace throng::city
