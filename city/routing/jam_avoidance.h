#pragma once

#include <functional>
#include <span>

#include "city/model/routes/congestion.h"
#include "city/model/routes/route.h"

namespace throng::city {

/// What jams cost somebody who walks a path. Each point of a path has the level of the leg that
/// leads to it.
struct Holdup {
  /// Whoever passes within this many metres of a queue's head goes through the same bottleneck.
  static constexpr float bottleneck_radius = 3;

  Holdup(std::span<const Position> path, const Congestion& congestion);

  bool passes_bottleneck(const Segment& line, Level level) const {
    return level == head.level && line.distance_to(head.point) < bottleneck_radius;
  }

  /// The time lost in all jams, as the metres that could be walked in it.
  float delay = 0;
  /// Where the path leaves the jam that costs most.
  Position head;
};

/// Makes a search count the time lost in jams, and keep away from the bottleneck of one.
struct Bypass {
  Holdup holdup;
  /// A path that costs more is of no use.
  float max_cost = 0;
};

struct Way {
  Route route;
  /// The mean cost of the route's ground.
  float cost_per_metre = 1;
};

float length_of(std::span<const Position> path);

/// Chooses between the usual way and the best one that avoids the head of its worst queue. Jams
/// never bend a route, or it would creep round a queue to join it at the front. If the query has a
/// present route, that takes the usual way's part, and the result is empty if it should be kept.
Route avoid_jams(const RouteQuery& query, Way usual, const Congestion& congestion,
                 const std::function<std::optional<Way>(const Bypass&)>& search);

}  // namespace throng::city
