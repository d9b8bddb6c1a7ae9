#pragma once

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// Steers a person who is on an object's task: where to step, turn and reach.
Steering steer_task(Person& person, const Body& body, const SteeringContext& context);

}  // namespace throng::agentlib
