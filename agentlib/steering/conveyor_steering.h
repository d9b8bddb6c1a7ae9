#pragma once

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// Adds the speed of an escalator or a moving walkway to a person's own. It carries along whoever
/// would stand or turn back.
void ride_conveyor(Person& person, const Body& body, const SteeringContext& context,
                   Steering& steering);

}  // namespace throng::agentlib
