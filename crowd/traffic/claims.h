#pragma once

#include "crowd/traffic/seniority.h"

namespace throng::traffic {

/// What a vehicle knows as it approaches its next reservation.
struct Approach {
  const Seniority& seniority;
  Neighbour leader;
  RedLight red;
  /// Where the vehicle stops for any reason other than a light.
  Mileage hold = far_away;
  city::Side driving_side = city::Side::right;
  Tick now = 0;
};

/// Makes the vehicle's next reservation when that is due and allowed, or releases one that the
/// vehicle has not entered and cannot use. Returns the reason for any refusal.
Hindrance mind_passage(Streets& streets, VehicleId id, const Approach& approach);

}  // namespace throng::traffic
