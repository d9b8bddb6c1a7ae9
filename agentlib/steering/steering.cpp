#include "agentlib/steering/steering.h"

#include "agentlib/steering/bias_steering.h"
#include "agentlib/steering/conveyor_steering.h"
#include "agentlib/steering/flock.h"
#include "agentlib/steering/guided_steering.h"
#include "agentlib/steering/spot_steering.h"
#include "agentlib/steering/stair_steering.h"
#include "agentlib/steering/task_steering.h"
#include "agentlib/steering/traffic_avoidance.h"
#include "agentlib/steering/walk_steering.h"
#include "agentlib/steering/zone_steering.h"

namespace throng::agentlib {
namespace {

Steering steer_activity(Person& person, const Body& body, const SteeringContext& context) {
  if (person.is_on_task()) return steer_task(person, body, context);
  switch (person.activity) {
    case Activity::walking: return steer_walking(person, body, context);
    case Activity::settling: return steer_settling(person, body, context);
    case Activity::holding: return steer_holding(person, body, context);
    case Activity::following: return steer_following(person, body, context);
    case Activity::steered: return steer_by_velocity(person, body, context);
    case Activity::standing: break;
  }
  return {.aim = body.position, .ticks = never};
}

/// Quick people also keep shorter time gaps, within limits. So a door passes more students than
/// ordinary adults.
void walk_in_own_manner(const Person& person, Steering& steering) {
  steering.headway_factor = std::clamp(person.free_speed() / model::mean_speed, 0.5F, 1.5F);
  steering.eagerness = static_cast<float>(person.walk_options.eagerness) / 100;
  if (!person.walk_options.avoids) steering.avoidance_weight = 0;
}

/// Each modifier may overrule those before it: what others want gives way to what the ground and
/// the objects allow.
void apply_modifiers(Person& person, const Body& body, const SteeringContext& context,
                     Steering& steering) {
  keep_with_flock(person, body, context, steering);
  if (person.steering_bias() && !person.is_on_task())
    apply_steering_bias(person, body, context, steering);
  if (person.held_by || context.zones.may_reach(body.position))
    obey_zones(person, body, context, steering);
  walk_in_own_manner(person, steering);
  slow_on_stairs(person, body, context, steering);
  ride_conveyor(person, body, context, steering);
}

Steering steer_and_modify(Person& person, const Body& body, const SteeringContext& context) {
  // A task's record outlives it until the hand has come down.
  if (person.task() && !person.is_on_task() && person.task()->arm->is_over_at(context.tick))
    person.edit_cold().task = {};
  Steering steering = steer_activity(person, body, context);
  if (person.task()) steering.ticks = std::min(steering.ticks, max_steering_interval);
  apply_modifiers(person, body, context, steering);
  return steering;
}

/// The back of a large crowd at one door advances by only a step a minute, but is not stuck.
bool is_creeping(Vec2 moved, Tick ticks, const Body& body, const Steering& steering) {
  constexpr float metres_per_tick = 0.2F / time_until_stuck;
  return dot(moved, unit(steering.aim - body.position)) >
         metres_per_tick * static_cast<float>(ticks);
}

void track_progress(Person& person, const Body& body, Tick now, Steering& steering) {
  constexpr float min_progress = 1.5F;
  ProgressTracker& tracker = person.progress_tracker;
  const bool is_stationary =
      person.activity == Activity::standing || person.activity == Activity::holding;
  // Being pushed backwards does not count as progress.
  const Vec2 moved = body.position - tracker.origin;
  const bool has_advanced =
      length(moved) > min_progress && dot(moved, steering.aim - body.position) >= 0;
  if (is_stationary || has_advanced) {
    tracker = {body.position, now};
  } else if (!tracker.is_reported && now >= tracker.since + time_until_stuck &&
             steering.progress != Progress::arrived &&
             !is_creeping(moved, now - tracker.since, body, steering)) {
    tracker.is_reported = true;
    steering.progress = Progress::stuck;
  }
}

}  // namespace

Steering steer(Person& person, const Body& body, const SteeringContext& context) {
  const bool had_detour = person.detour().has_value();
  const std::optional<Steering> round_vehicle =
      had_detour ? follow_detour(person, body, context) : std::nullopt;
  Steering steering = round_vehicle ? *round_vehicle : steer_and_modify(person, body, context);
  if (had_detour) steering.ignores_walls = person.detour().has_value();
  track_progress(person, body, context.tick, steering);
  person.trim_cold_data();
  return steering;
}

}  // namespace throng::agentlib
