#pragma once

#include "agentlib/steering/flock.h"

namespace throng::agentlib {

/// Returns an aim that keeps the person on the driving side of a busy two-way passage. Opposing
/// streams deadlock when a queue spreads over the whole width.
Vec2 keep_side(Person& person, const Body& body, const SteeringTarget& target,
               const SteeringContext& context);

}  // namespace throng::agentlib
