#pragma once

#include "agentlib/population.h"

namespace throng::agentlib {

/// The direction in which somebody outdoors looks: into the turn that is coming, at whoever they
/// talk with, and now and then at a companion or around them. It follows from the state and is no
/// part of it. Zero for straight ahead.
Vec2 gaze_of(PersonId id, const Population& population);

}  // namespace throng::agentlib
