// Applies the votes of a mind's behaviours to a steering result.
#pragma once

#include "agentlib/steering.h"

namespace throng::agentlib {

/// The person must have a SteeringBias.
void mind_sway(Person& person, const Body& body, const Surroundings& around, Steering& steering);

/// Builds the election for a move, with impossible moves marked as blocked. It is not yet tallied.
Election nominate_moves(const Person& person, const Body& body, const city::Atlas& atlas);

}  // namespace throng::agentlib
