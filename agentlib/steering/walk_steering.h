#pragma once

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// Steers a person towards the goal, down their field or else along their route, until they arrive.
Steering steer_walking(Person& person, const Body& body, const SteeringContext& context);

}  // namespace throng::agentlib
