#pragma once

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// Adjusts a steering result for nearby objects: the person stops at active barriers and at links,
/// and triggers sensors.
void obey_zones(Person& person, const Body& body, const SteeringContext& context,
                Steering& steering);

/// Whether the body is in or just beyond a barrier zone, where nobody should wait for a companion.
bool is_in_barrier_zone(const Body& body, const Zones& zones);

}  // namespace throng::agentlib
