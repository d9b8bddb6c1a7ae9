#pragma once

#include "agentlib/flock.h"

namespace throng::agentlib {

/// Returns an aim that keeps the person on the driving side of a busy two-way passage. Opposing
/// streams deadlock when a queue spreads over the whole width.
Vec2 keep_side(Person& person, const Body& body, const Stride& stride, const Surroundings& around);

}  // namespace throng::agentlib
