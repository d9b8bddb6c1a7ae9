#pragma once

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// A modifier that keeps the person on the driving side of a busy two-way passage. Opposing streams
/// deadlock when a queue spreads over the whole width.
void keep_side(Person& person, const Body& body, const SteeringContext& context,
               Steering& steering);

}  // namespace throng::agentlib
