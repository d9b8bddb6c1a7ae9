#pragma once

#include "crowd/traffic/driving/streets.h"

namespace throng::traffic {

/// Moves a vehicle to the lane that its turn needs, or past a slow vehicle, if there is a gap.
/// Without a gap for a turn, the vehicle waits a while at the last point where it can change.
void update_lane_choice(Streets& streets, VehicleId id, Tick now);

}  // namespace throng::traffic
