#pragma once

#include "crowd/traffic/driving/wait_priority.h"

namespace throng::traffic {

/// What a vehicle knows as it approaches its next reservation.
struct Approach {
  const WaitPriority& wait_priority;
  Neighbour leader;
  RedLight red;
  /// Where the vehicle stops for any reason other than a light.
  PathOffset other_stop = far_away;
  city::DrivingSide driving_side = city::DrivingSide::right;
  Tick now = 0;
};

/// Makes the vehicle's next reservation when that is due and allowed, or releases one that the
/// vehicle has not entered and cannot use. Returns the reason for any refusal.
StopReason update_reservation(Streets& streets, VehicleId id, const Approach& approach);

}  // namespace throng::traffic
