#pragma once

#include "crowd/traffic/streets.h"

namespace throng::traffic {

/// Has a vehicle move over to the lane that its turn needs, or past a slow one, if there is a gap.
/// Without one for a turn it waits a while at the last point where it can still change.
void mind_lanes(Streets& streets, VehicleId id, Tick now);

}  // namespace throng::traffic
