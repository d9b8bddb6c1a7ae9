#pragma once

#include "city/model/atlas.h"
#include "city/model/congestion.h"
#include "city/model/route.h"
#include "city/routing/memo.h"
#include "city/routing/weighted_graph.h"

namespace throng::city {

/// Cached tests against the walls and one profile's cost borders. Caching pays because many routes
/// pass the same corners.
struct Fittings {
  Memo<3, Vec2> stand_offs;
  Memo<2, bool> straight_lines;
  Memo<2, std::optional<Vec2>> cut_corners;
  Memo<3, std::array<float, 2>> rooms;
};

/// Turns the corners of a navmesh path into a route that fits the exact walls.
class WaypointMaker {
 public:
  WaypointMaker(const Atlas& atlas, const WeightedGraph& weights, const Congestion& congestion,
                Fittings& fittings)
      : atlas_(atlas), weights_(weights), congestion_(congestion), fittings_(fittings) {}

  /// Whether the line keeps clear of walls and crosses no cost border.
  bool is_straight(const Segment& line, Level level) const;

  /// Returns the point just inside an outdoor place that is nearest to `from`, if a straight line
  /// leads there.
  std::optional<Vec2> straight_way_into(const Place& place, Position from) const;

  /// Each point of the path has the level of the leg that leads to it. `place` may be invalid.
  Route make_route(std::vector<Position> path, PlaceId place, EntranceId entrance) const;

 private:
  struct Turn {
    Position position;
    /// Whether the leg that leads to this turn is already known to be free of walls.
    bool is_checked = false;
  };

  bool cuts_through_a_jam(const Segment& shortcut, Position turn) const;
  Vec2 stood_off(Vec2 before, Position turn, Vec2 after) const;
  void stand_off(std::vector<Position>& path) const;
  std::vector<Turn> without_needless_turns(const std::vector<Position>& path) const;
  void add_leg(Route& route, Position to, int detours_left) const;
  float room_beside(const Route& route, std::size_t index, Vec2 side) const;

  const Atlas& atlas_;
  const WeightedGraph& weights_;
  const Congestion& congestion_;
  Fittings& fittings_;
};

/// Returns the leaf areas that a route passes over, in order.
std::vector<AreaId> surfaces_of(const Route& route, const Atlas& atlas);

}  // namespace throng::city
