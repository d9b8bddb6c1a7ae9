#pragma once

#include "crowd/plans/run_handle.h"

namespace throng::crowd {

/// Waiting at a stop and riding a bus. Traffic moves the riders, and reports when they alight.
extern const Leg ride_leg;

/// Books a ride and requests a route to its stop. Returns false if the party is to take `walk`.
bool choose_ride(RunHandle run, const city::Route& walk);
/// Whether the party would take a bus to the next goal instead of walking `onward`.
bool would_ride_to_next_goal(const RunView& run, const city::Route& onward);
void walk_instead_of_ride(RunHandle run);
void wait_for_bus(RunHandle run);
void finish_ride(RunHandle run);

}  // namespace throng::crowd
