#pragma once

#include "agentlib/flock.h"

namespace throng::agentlib {

/// The aim of somebody who, in a busy passage that is used both ways, keeps to the local side of
/// its middle. A queue that spreads over the whole width is what locks opposing streams.
Vec2 keep_side(Person& person, const Body& body, const Stride& stride, const Surroundings& around);

}  // namespace throng::agentlib
