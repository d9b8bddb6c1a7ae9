#pragma once

#include "agentlib/steering.h"

namespace throng::agentlib {

/// Where somebody steps, turns and reaches for the task that they have been lent.
Steering perform(Person& person, const Body& body, const Surroundings& around);

}  // namespace throng::agentlib
