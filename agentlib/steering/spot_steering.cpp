#include "agentlib/steering/spot_steering.h"

#include "agentlib/steering/approach.h"
#include "agentlib/steering/route_follower.h"

namespace throng::agentlib {
namespace {

constexpr float spot_tolerance = 0.12F;

/// Whether the person goes on pressing towards a spot that the crowd keeps them from.
bool presses_on(const Person& person) {
  return person.walk_options.eagerness > 0 && person.gathering();
}

/// Walks straight to the point, slowing down so as to stop on it.
Steering step_to(const Body& body, Vec2 point, float desired_speed) {
  constexpr float slow_down_distance = 1.5F;
  constexpr float braking_seconds = 0.4F;
  const float separation = distance(point, body.position);
  Steering steering = walk_towards(
      body, point, std::min(desired_speed, separation / braking_seconds + model::shuffle_speed));
  // Avoidance is reduced because people who stand beyond the point are not in the way.
  if (separation < slow_down_distance)
    steering.avoidance_weight = separation / slow_down_distance / 2;
  return steering;
}

Steering keep_stance(const Stance& stance, const Body& body) {
  const Tick ticks = stance.clip ? 1 : 2 * max_steering_interval;
  return {.aim = body.position, .ticks = ticks, .facing = stance.facing};
}

/// A clip's steps go through the walking model, so walls and people limit them.
Steering play_clip(const Person& person, const Body& body, const SteeringContext& context) {
  constexpr float position_tolerance = 0.02F;
  const Stance& stance = person.stance();
  const Clip::Value step =
      context.clips[stance.clip].sample(Clip::step_channel, context.tick + 1 - stance.since);
  const Vec2 offset = person.spot().point + stance.facing * step[0] +
                      left_of(stance.facing) * step[1] - body.position;
  if (length(offset) < position_tolerance) return keep_stance(stance, body);
  return {.aim = body.position + offset,
          .desired_speed = std::min(length(offset) * ticks_per_second / 2, model::fastest_speed),
          .avoidance_weight = 0,
          .facing = unit(offset)};
}

}  // namespace

Steering steer_settling(Person& person, const Body& body, const SteeringContext& context) {
  constexpr Tick timeout = 20 * ticks_per_second;
  constexpr Tick time_until_pressing = 5 * ticks_per_second;
  const Tick now = context.tick;
  const float desired_speed = std::min(
      person.free_speed() * context.parties[person.party].speed_factor, model::fastest_speed);
  const bool gives_up = person.own_route().empty() && now > person.progress_at + timeout;
  if (gives_up) person.edit_cold().spot = {body.position, body.level};
  // Those who press on would otherwise claim the right of way, and scatter the whole crowd.
  if (presses_on(person)) person.progress_tracker = {body.position, now};
  if (!gives_up && !can_go_straight_to(person, body, person.spot(), context.atlas, corner_margin))
    return follow_own_route_to(person, body, person.spot(), desired_speed, context);
  person.drop_own_route();

  const float separation = distance(body.position, person.spot().point);
  if (separation < person.best_distance - step_length / 2) {
    person.best_distance = separation;
    person.progress_at = now;
  }
  const bool is_pressing = presses_on(person) && now > person.progress_at + time_until_pressing;
  if (separation > spot_tolerance && !is_pressing) {
    Steering steering = step_to(body, person.spot().point, desired_speed);
    if (person.gathering() && is_held_up(body, steering.desired_speed) &&
        may_request_route(person, now, short_steering_interval))
      steering.progress = Progress::spot_blocked;
    return steering;
  }

  person.activity = Activity::holding;
  if (person.stance().since == never) person.edit_cold().stance.since = now;
  if (person.stance().facing == Vec2{}) person.edit_cold().stance.facing = unit(body.heading);
  return keep_stance(person.stance(), body);
}

Steering steer_holding(Person& person, const Body& body, const SteeringContext& context) {
  constexpr float max_displacement = 0.35F;
  if (person.stance().clip) return play_clip(person, body, context);
  const float displacement = distance(body.position, person.spot().point);
  if (presses_on(person) && displacement > spot_tolerance &&
      can_go_straight_to(person, body, person.spot(), context.atlas, 0))
    return step_to(body, person.spot().point, person.free_speed());
  if (displacement < max_displacement) return keep_stance(person.stance(), body);
  person.activity = Activity::settling;
  person.best_distance = infinity;
  person.progress_at = context.tick;
  return steer_settling(person, body, context);
}

}  // namespace throng::agentlib
