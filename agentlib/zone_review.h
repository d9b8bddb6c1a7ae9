#pragma once

#include "agentlib/steering.h"

namespace throng::agentlib {

/// Adjusts a steering result for nearby objects: the person walks around solid zones, stops at
/// active barriers and at links, and triggers sensors.
void mind_zones(Person& person, const Body& body, const Surroundings& around, Steering& steering);

/// Whether the body is in or just beyond a barrier zone, where nobody should wait for a companion.
bool is_in_a_gateway(const Body& body, const Zones& zones);

}  // namespace throng::agentlib
