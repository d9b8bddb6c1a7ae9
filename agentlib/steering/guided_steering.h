#pragma once

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// Keeps a person near the leader of their party.
Steering steer_following(Person& person, const Body& body, const SteeringContext& context);
/// Moves a person at the velocity of their party.
Steering steer_by_velocity(Person& person, const Body& body, const SteeringContext& context);

}  // namespace throng::agentlib
