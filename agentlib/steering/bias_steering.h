// Applies the votes of a mind's behaviours to a steering result.
#pragma once

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// The person must have a SteeringBias.
void apply_steering_bias(Person& person, const Body& body, const SteeringContext& context,
                         Steering& steering);

/// Builds the election for a move, with impossible moves marked as blocked. It is not yet tallied.
Election nominate_moves(const Person& person, const Body& body, const city::Atlas& atlas);

}  // namespace throng::agentlib
