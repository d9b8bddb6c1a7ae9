// What the votes of somebody's behaviours make of the step that they were about to take.
#pragma once

#include "agentlib/steering.h"

namespace throng::agentlib {

/// For somebody who has a sway.
void mind_sway(Person& person, const Body& body, const Surroundings& around, Steering& steering);

/// With its votes still to be counted, and those moves barred that the body cannot make.
Election nominate_moves(const Person& person, const Body& body, const city::Atlas& atlas);

}  // namespace throng::agentlib
