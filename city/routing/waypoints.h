#pragma once

#include "city/model/atlas.h"
#include "city/model/congestion.h"
#include "city/model/route.h"
#include "city/routing/weighted_graph.h"

namespace throng::city {

/// Turns the corners of a path over the navmesh into a route that fits the exact walls.
class WaypointMaker {
 public:
  WaypointMaker(const Atlas& atlas, const WeightedGraph& weights, const Congestion& congestion)
      : atlas_(atlas), weights_(weights), congestion_(congestion) {}

  /// Whether it keeps clear of walls, and to ground of one cost.
  bool is_straight(const Segment& line, Level level) const;

  /// The point just inside a place in the open that is nearest to `from`, if the way there is
  /// straight.
  std::optional<Vec2> straight_way_into(const Place& place, Position from) const;

  /// Each point of the path has the level of the leg that leads to it. `place` may be none.
  Route make_route(std::vector<Position> path, PlaceId place, EntranceId entrance) const;

 private:
  struct Turn {
    Position position;
    /// Whether the leg that leads to it has been found free of walls.
    bool is_checked = false;
  };

  bool cuts_through_a_jam(const Segment& shortcut, Position turn) const;
  void stand_off(std::vector<Position>& path) const;
  std::vector<Turn> without_needless_turns(const std::vector<Position>& path) const;
  void add_leg(Route& route, Position to, int detours_left) const;
  float room_beside(const Route& route, std::size_t index, Vec2 side) const;

  const Atlas& atlas_;
  const WeightedGraph& weights_;
  const Congestion& congestion_;
};

/// The leaf areas that a route passes over, in order.
std::vector<AreaId> surfaces_of(const Route& route, const Atlas& atlas);

}  // namespace throng::city
