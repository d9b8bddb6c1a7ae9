#pragma once

#include "city/model/atlas.h"
#include "city/model/routes/congestion.h"
#include "city/model/routes/route.h"
#include "city/routing/point_cache.h"
#include "city/routing/weighted_graph.h"

namespace throng::city {

/// Cached tests against the walls and one profile's cost borders. Caching pays because many routes
/// pass the same corners.
struct WaypointCache {
  PointCache<3, Vec2> offset_turns;
  PointCache<2, bool> straight_lines;
  PointCache<2, std::optional<Vec2>> cut_corners;
  PointCache<3, std::array<float, 2>> widths;
};

/// Turns the corners of a navmesh path into a route that fits the exact walls.
class WaypointBuilder {
 public:
  WaypointBuilder(const Atlas& atlas, const WeightedGraph& weights, const Congestion& congestion,
                  WaypointCache& cache)
      : atlas_(atlas), weights_(weights), congestion_(congestion), cache_(cache) {}

  /// Whether the line keeps clear of walls and crosses no cost border.
  bool is_straight(const Segment& line, Level level) const;

  /// Returns the point just inside an outdoor place that is nearest to `from`, if a straight line
  /// leads there.
  std::optional<Vec2> straight_entry_point(const Place& place, Position from) const;

  /// Each point of the path has the level of the leg that leads to it. `place` may be invalid.
  Route make_route(std::vector<Position> path, PlaceId place, EntranceId entrance) const;

 private:
  struct Turn {
    Position position;
    /// Whether the leg that leads to this turn is already known to be free of walls.
    bool is_checked = false;
  };

  bool cuts_through_jam(const Segment& shortcut, Position turn) const;
  Vec2 offset_turn(Vec2 before, Position turn, Vec2 after) const;
  void offset_from_walls(std::vector<Position>& path) const;
  std::vector<Turn> without_needless_turns(const std::vector<Position>& path) const;
  void add_leg(Route& route, Position to, int detours_left) const;
  float width_beside(const Route& route, std::size_t index, Vec2 side) const;

  const Atlas& atlas_;
  const WeightedGraph& weights_;
  const Congestion& congestion_;
  WaypointCache& cache_;
};

/// Returns the leaf areas that a route passes over, in order.
std::vector<AreaId> surfaces_of(const Route& route, const Atlas& atlas);

}  // namespace throng::city
