#pragma once

#include "agentlib/steering.h"

namespace throng::agentlib {

/// Steers a person who is on an object's task: where to step, turn and reach.
Steering perform(Person& person, const Body& body, const Surroundings& around);

}  // namespace throng::agentlib
