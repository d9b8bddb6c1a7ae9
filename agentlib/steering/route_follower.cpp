#include "agentlib/steering/route_follower.h"

#include "agentlib/steering/approach.h"
#include "city/model/closed_ground.h"

namespace throng::agentlib {
namespace {

/// How far ahead a person checks the way for walls.
constexpr float wall_look_ahead = 5;
constexpr float tight_margin = 0.92F * model::wall_distance;
constexpr Tick time_to_reroute = 12 * ticks_per_second;

}  // namespace

bool can_step_onto(Level level, const Body& body, const city::Atlas& atlas) {
  constexpr float max_step_height = 0.9F;
  const Position there{body.position, level};
  return atlas.has_standing_room(there) &&
         std::abs(atlas.height_at(there) - body.z) < max_step_height;
}

Vec2 RouteFollower::choose_aim() {
  if (route_.waypoints[person_.leg].is_shaft && route_.waypoints[person_.leg + 1].level == level_)
    ++person_.leg;
  if (route_.waypoints[person_.leg].level != level_) regain_level();
  gate_ = route_.gate_at(person_.leg);
  while (!is_on_last_leg() && route_.waypoints[person_.leg].level == level_ && has_passed_gate()) {
    level_ = route_.waypoints[++person_.leg].level;
    gate_ = route_.gate_at(person_.leg);
    person_.best_distance = infinity;
  }
  const Vec2 target = target_in(gate_, person_.leg);
  return can_head_for(target) ? target : way_back_to_route();
}

bool RouteFollower::is_near_level_change() const {
  return !is_on_last_leg() && route_.changes_level_at(person_.leg) &&
         distance_to_gate() < wall_look_ahead / 2;
}

bool RouteFollower::is_at_end() const {
  return is_on_last_leg() && body_.level == route_.waypoints.back().level &&
         distance_to_gate() < step_length && can_see(route_.waypoints.back().point);
}

Steering RouteFollower::walk(Vec2 aim, float desired_speed, float max_ticks) const {
  Steering steering = walk_towards(body_, aim, desired_speed, max_ticks);
  if (level_ != body_.level) steering.level = level_;
  if (steering.level || is_near_level_change()) steering.ticks = 1;
  return steering;
}

bool RouteFollower::has_stalled() {
  const float remaining = distance(position_, route_.waypoints[person_.leg].point);
  const bool has_gained = remaining < person_.best_distance - step_length;
  const bool is_overdue = !has_gained && context_.tick >= person_.progress_at + time_to_reroute;
  if (has_gained) person_.best_distance = remaining;
  if (has_gained || is_overdue) person_.progress_at = context_.tick;
  return is_overdue;
}

// A route can start on a level other than the person's: the party's level, or the one just left.
// The person joins the first nearby leg on their own level, or else steps onto the route's level.
void RouteFollower::regain_level() {
  for (std::uint32_t leg = person_.leg; leg < route_.waypoints.size(); ++leg) {
    if (route_.waypoints[leg].level == level_ &&
        route_.leg_to(leg).distance_to(position_) < wall_look_ahead) {
      person_.leg = leg;
      return;
    }
  }
  if (can_step_onto(route_.waypoints[person_.leg].level, body_, context_.atlas))
    level_ = route_.waypoints[person_.leg].level;
}

// From afar a person heads for their own lane. Close by, any part of the gate will do, so they keep
// straight on. Aiming at the nearest part would draw everybody to the inside of a corner.
Vec2 RouteFollower::target_in(const Segment& gate, std::size_t index) const {
  constexpr float full_lane_distance = 3;

  const Vec2 nearest = gate.nearest_to(position_);
  if (index + 1 == route_.waypoints.size()) return nearest;
  // The ends of a joint's gate can lie where only one of the levels has ground.
  if (route_.changes_level_at(index) && distance(nearest, position_) < model::wall_distance)
    return route_.waypoints[index].point;
  const float lane_weight = std::min(distance(nearest, position_) / full_lane_distance, 1.0F);
  if (lane_weight == 1) return gate.at(person_.lane);
  const auto ahead =
      gate.intersection({position_, position_ + unit(body_.heading) * (2 * full_lane_distance)});
  return lerp(ahead ? gate.at(*ahead) : nearest, gate.at(person_.lane), lane_weight);
}

bool RouteFollower::can_head_for(Vec2 target) const {
  const float share = wall_look_ahead / std::max(distance(position_, target), wall_look_ahead);
  return walls().is_clear({position_, lerp(position_, target, share)},
                          is_held_up() ? tight_margin : corner_margin);
}

bool RouteFollower::has_passed_gate() const {
  const Vec2 waypoint = route_.waypoints[person_.leg].point;
  const float separation = distance_to_gate();
  if (separation > wall_look_ahead || route_.waypoints[person_.leg].is_shaft) return false;
  const bool is_beyond = dot(position_ - waypoint, route_.forward_at(person_.leg)) >= 0;
  // Changing level as early as possible keeps everybody from converging on the joint's one point.
  if (route_.changes_level_at(person_.leg)) {
    constexpr float same_height = 0.05F;
    constexpr float at_joint = 0.7F;
    const Level next = route_.waypoints[person_.leg + 1].level;
    const bool is_level =
        std::abs(context_.atlas.height_at({position_, next}) - body_.z) < same_height;
    return (is_level || separation < at_joint) &&
           context_.atlas.has_standing_room({position_, next}) &&
           context_.atlas.walls(next).is_clear({position_, waypoint});
  }
  if (!is_beyond && separation > turning_distance) return false;
  if (can_head_for(target_in(route_.gate_at(person_.leg + 1), person_.leg + 1))) return true;
  return (is_beyond || separation < model::wall_distance) && can_see(waypoint);
}

// The legs themselves are free of walls, so a person whose way is blocked heads for the farthest
// visible point on the legs.
Vec2 RouteFollower::way_back_to_route() const {
  constexpr std::array metres_ahead{4.0F, 2.0F, 1.0F, 0.0F, -1.0F, -3.0F};
  constexpr std::uint32_t legs_tried = 3;
  for (std::uint32_t back = 0; back < std::min(legs_tried, person_.leg); ++back) {
    if (route_.waypoints[person_.leg - back].level != level_) break;
    const Segment leg = route_.leg_to(person_.leg - back);
    const Vec2 beside = leg.nearest_to(position_);
    for (const float ahead : metres_ahead) {
      const Vec2 point = leg.nearest_to(beside + leg.direction() * ahead);
      // A person who is already on the route only has to slide past a corner.
      if (ahead <= 0 && distance(point, position_) < step_length / 2) return leg.to;
      if (distance(point, position_) < 4 * wall_look_ahead &&
          walls().is_clear({position_, point}, is_held_up() ? tight_margin : 0))
        return point;
    }
  }
  return route_.waypoints[person_.leg].point;
}

std::optional<std::uint32_t> leg_to_join(const city::PackedRoute& route, Position at,
                                         const city::Atlas& atlas) {
  constexpr float start_radius = 2;
  constexpr float max_join_distance = 18;
  const city::Waypoint start = route.waypoints.front();
  if (at.level == start.level && distance(at.point, start.point) < start_radius &&
      !city::enters_closed_ground(atlas.overlay(), {at.point, start.point}, at.level))
    return 1;

  // The first leg that will do is taken unless a later one is much nearer, so as to skip nothing.
  std::optional<std::uint32_t> best;
  float best_distance = max_join_distance;
  for (std::uint32_t leg = 1; leg < route.waypoints.size(); ++leg) {
    const Segment line{at.point, route.leg_to(leg).nearest_to(at.point)};
    if (route.waypoints[leg].level != at.level || line.length() >= best_distance ||
        !atlas.walls(at.level).is_clear(line) ||
        city::enters_closed_ground(atlas.overlay(), line, at.level))
      continue;
    best = leg;
    best_distance = line.length() - start_radius;
  }
  return best;
}

}  // namespace throng::agentlib
