#pragma once

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// Steers a person to their spot.
Steering steer_settling(Person& person, const Body& body, const SteeringContext& context);
/// Keeps a person on their spot, in their stance.
Steering steer_holding(Person& person, const Body& body, const SteeringContext& context);

}  // namespace throng::agentlib
