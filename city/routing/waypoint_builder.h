#pragma once

#include <bit>

#include "city/model/atlas.h"
#include "city/model/routes/route.h"
#include "city/routing/weighted_graph.h"

namespace throng::city {

/// A direct-mapped cache for a pure function of a few points. The same points always give the same
/// answer, so no route depends on earlier queries. Each thread needs its own instance.
template <std::size_t count, class Value>
class PointCache {
 public:
  using Points = std::array<Vec2, count>;

  Value get_or_compute(const Points& points, Level level, auto&& compute) {
    if (entries_.empty()) entries_.resize(std::size_t{1} << bits);
    auto hash = static_cast<std::uint64_t>(level);
    for (const Vec2 point : points) {
      hash = (hash ^ hash >> 29 ^ std::bit_cast<std::uint64_t>(point)) * 0x9e3779b97f4a7c15;
    }
    Entry& entry = entries_[hash >> (64 - bits)];
    if (!entry.is_used || entry.level != level || entry.points != points)
      entry = {points, compute(), level, true};
    return entry.value;
  }

 private:
  static constexpr int bits = 15;

  struct Entry {
    Points points;
    Value value{};
    Level level = ground_level;
    bool is_used = false;
  };

  std::vector<Entry> entries_;
};

/// Cached tests against the walls and one profile's cost borders. Caching pays because many routes
/// pass the same corners.
struct WaypointCache {
  PointCache<3, Vec2> offset_turns;
  PointCache<2, bool> straight_lines;
  PointCache<2, std::optional<Vec2>> cut_corners;
  PointCache<3, std::pair<float, float>> widths;
};

/// Turns the corners of a navmesh path into a route that fits the exact walls.
class WaypointBuilder {
 public:
  WaypointBuilder(const Atlas& atlas, const WeightedGraph& weights, WaypointCache& cache)
      : atlas_(atlas), weights_(weights), cache_(cache) {}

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

  Vec2 offset_turn(Vec2 before, Position turn, Vec2 after) const;
  std::vector<Turn> without_needless_turns(const std::vector<Position>& path) const;
  void add_leg(Route& route, Position to, int detours_left) const;
  float width_beside(const Route& route, std::size_t index, Vec2 side) const;

  const Atlas& atlas_;
  const WeightedGraph& weights_;
  WaypointCache& cache_;
};

/// Returns the leaf areas that a route passes over, in order.
std::vector<AreaId> surfaces_of(const Route& route, const Atlas& atlas);

}  // namespace throng::city
