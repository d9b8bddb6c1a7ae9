#pragma once

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// A modifier that slows the person on stairs.
void slow_on_stairs(Person& person, const Body& body, const SteeringContext& context,
                    Steering& steering);

}  // namespace throng::agentlib
