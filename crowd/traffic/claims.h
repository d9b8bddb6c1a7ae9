#pragma once

#include "crowd/traffic/seniority.h"

namespace throng::traffic {

/// What a vehicle knows as it nears a passage.
struct Approach {
  const Seniority& seniority;
  Neighbour leader;
  RedLight red;
  /// Where it stops for any other reason.
  Mileage hold = far_away;
  city::Side driving_side = city::Side::right;
  Tick now = 0;
};

/// Has a vehicle claim its next passage when that is due and it may, or give up one that it has not
/// entered and cannot use. Returns why it may not.
Hindrance mind_passage(Streets& streets, VehicleId id, const Approach& approach);

}  // namespace throng::traffic
