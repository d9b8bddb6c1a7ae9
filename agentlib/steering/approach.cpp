#include "agentlib/steering/approach.h"

#include "agentlib/steering/route_follower.h"
#include "city/model/closed_ground.h"

namespace throng::agentlib {

Steering walk_towards(const Body& body, Vec2 aim, float desired_speed, float max_ticks) {
  const float ticks =
      (distance(body.position, aim) - turning_distance / 2) / (desired_speed * seconds_per_tick);
  return {aim, desired_speed, static_cast<Tick>(std::clamp<float>(ticks, 1, max_ticks))};
}

void redirect(Steering& steering, const Body& body, Vec2 aim) {
  if (aim == steering.aim) return;
  steering.aim = aim;
  steering.ticks =
      walk_towards(body, aim, steering.desired_speed, static_cast<float>(steering.ticks)).ticks;
}

bool may_request_route(Person& person, Tick now, Tick pause) {
  if (now < person.next_route_request_at) return false;
  person.next_route_request_at = now + pause;
  return true;
}

bool can_go_straight_to(const Person& person, const Body& body, Position target,
                        const city::Atlas& atlas, float margin) {
  constexpr float max_straight_distance = 120;
  const Segment line{body.position, target.point};
  return target.level == body.level && line.length() < max_straight_distance &&
         atlas.walls(body.level).is_clear(line, margin) &&
         !city::enters_closed_ground(atlas.overlay(), line, body.level) &&
         (person.can_use_stairs() || !atlas.crosses_steps(line, body.level));
}

Steering follow_own_route_to(Person& person, const Body& body, Position target, float desired_speed,
                             const SteeringContext& context) {
  constexpr Tick pause = 3 * ticks_per_second;
  const city::PackedRoute& route = person.own_route();
  Steering steering{.aim = body.position, .ticks = short_steering_interval};
  bool is_stale = route.empty();
  if (!route.empty()) {
    RouteFollower follower(person, route, body, context);
    const Vec2 aim = follower.choose_aim();
    const bool is_done = follower.is_at_end();
    if (!is_done) steering = follower.walk(aim, desired_speed);
    is_stale = is_done || follower.has_stalled() ||
               distance(route.waypoints.back().point, target.point) >
                   distance(body.position, target.point) / 3;
  } else if (distance(body.aim, body.position) > step_length) {
    steering = walk_towards(body, body.aim, desired_speed);  // To where the target was last seen.
  }
  if (is_stale && may_request_route(person, context.tick, pause))
    steering.progress = Progress::lost;
  return steering;
}

}  // namespace throng::agentlib
