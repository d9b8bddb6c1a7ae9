#pragma once

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

// What the activities and modifiers share.

/// Schedules the next update before the aim can be reached.
Steering walk_towards(const Body& body, Vec2 aim, float desired_speed,
                      float max_ticks = max_steering_interval);
/// Changes the aim, and brings the next update forward to suit.
void redirect(Steering& steering, const Body& body, Vec2 aim);

/// Whether the result has the person walk on towards their goal, on the same level.
inline bool is_under_way(const Person& person, const Steering& steering) {
  return person.activity == Activity::walking && steering.desired_speed > 0 && !steering.level &&
         !person.is_on_task();
}
inline bool is_held_up(const Body& body, float desired_speed) {
  return body.speed < desired_speed / 2;
}

/// Whether the person may request a route now. If so, further requests are blocked for `pause`.
bool may_request_route(Person& person, Tick now, Tick pause);

bool can_go_straight_to(const Person& person, const Body& body, Position target,
                        const city::Atlas& atlas, float margin);
/// Reaches a hidden target by the individual route, and requests a new route if that is stale.
Steering follow_own_route_to(Person& person, const Body& body, Position target, float desired_speed,
                             const SteeringContext& context);

}  // namespace throng::agentlib
