#include "city/routing/jam_avoidance.h"

#include <utility>

#include "base/shape.h"

namespace throng::city {
namespace {

std::vector<Position> path_of(const Route& route) {
  std::vector<Position> path;
  path.reserve(route.waypoints.size());
  for (const Waypoint& waypoint : route.waypoints) {
    path.push_back({waypoint.point, waypoint.level});
  }
  return path;
}

}  // namespace

Holdup::Holdup(std::span<const Position> path, const Congestion& congestion) {
  constexpr float spacing = Jam::cell_size / 2;
  // One cell in which people happen to move does not end a queue.
  constexpr float max_gap = 1.5F * Jam::cell_size;
  float worst = 0;
  float in_this_jam = 0;
  Vec2 last_jammed;
  for (std::size_t index = 1; index < path.size(); ++index) {
    const Segment leg{path[index - 1].point, path[index].point};
    const Level level = path[index].level;
    if (!congestion.touches(leg.bounds(), level)) continue;
    const Vec2 half_piece =
        (leg.to - leg.from) / static_cast<float>(2 * (floor_to_int(leg.length() / spacing) + 1));
    for_each_sample(leg, spacing, [&](Vec2 point) {
      const float lost = congestion.delay_along({point - half_piece, point + half_piece}, level);
      if (lost == 0) return;
      if (distance(std::exchange(last_jammed, point), point) > max_gap) in_this_jam = 0;
      delay += lost;
      in_this_jam += lost;
      if (in_this_jam < worst) return;
      worst = in_this_jam;
      head = {point, level};
    });
  }
}

float length_of(std::span<const Position> path) {
  float metres = 0;
  for (std::size_t index = 1; index < path.size(); ++index) {
    metres += distance(path[index - 1].point, path[index].point);
  }
  return metres;
}

Route avoid_jams(const RouteQuery& query, Way usual, const Congestion& congestion,
                 const std::function<std::optional<Way>(const Bypass&)>& search) {
  constexpr float walking_speed = 1.3F;
  constexpr float min_seconds_gained = 10;
  // A queue's delay is a rough estimate, so the gain must also be a share of it.
  constexpr float uncertainty = 0.25F;
  Route kept = query.present_route.empty() ? std::move(usual.route) : Route{};
  if (congestion.jams().empty()) return kept;
  std::vector<Position> path = kept.empty() ? query.present_route : path_of(kept);
  if (kept.empty()) path.insert(path.begin(), query.from);
  const Holdup holdup(path, congestion);
  const float min_gain = std::max(min_seconds_gained, query.min_gain) * walking_speed;
  const float max_extra_cost = holdup.delay * (1 - uncertainty) - min_gain;
  if (max_extra_cost <= 0) return kept;

  const Bypass bypass{holdup, length_of(path) * usual.cost_per_metre + max_extra_cost};
  std::optional<Way> other = search(bypass);
  if (!other) return kept;
  // Dropping needless turns may have taken the route back through a jam.
  const Route& route = other->route;
  for (std::size_t leg = 1; leg < route.waypoints.size(); ++leg) {
    if (holdup.passes_bottleneck(route.leg_to(leg), route.waypoints[leg].level)) return kept;
  }
  const float cost =
      route.length() * other->cost_per_metre + Holdup(path_of(route), congestion).delay;
  return cost < bypass.max_cost ? std::move(other->route) : std::move(kept);
}

}  // namespace throng::city
