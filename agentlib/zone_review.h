#pragma once

#include "agentlib/steering.h"

namespace throng::agentlib {

/// Changes the step that somebody has chosen, for the objects around them: they go round what is
/// solid, stop at what is shut, and are sensed.
void mind_zones(Person& person, const Body& body, const Surroundings& around, Steering& steering);

/// Whether somebody is in a barrier or just beyond it, where nobody should stop for a companion.
bool is_in_a_gateway(const Body& body, const Zones& zones);

}  // namespace throng::agentlib
