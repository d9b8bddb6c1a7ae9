// Turns a vehicle's route into lanes and connectors, and finds the stretches that it must reserve.
#pragma once

#include "crowd/traffic/driving/streets.h"

namespace throng::traffic {

/// Starts the path of a vehicle that has no legs, on a lane of the carriageway `route[step]`.
void put_on_lane(Streets& streets, VehicleId id, std::uint32_t step, TrackId lane, float along);
/// Call after any change to the vehicle's legs, its crossings or what it has reserved.
void find_next_reservation(const Streets& streets, Vehicle& vehicle);
/// Adds legs up to the driver's horizon.
void plan_ahead(Streets& streets, VehicleId id);
/// Whether the route ends too soon for the driver to choose lanes.
bool needs_more_route(const Vehicle& vehicle);
/// The index in `legs` of the last lane that the vehicle can no longer avoid.
std::size_t last_committed_leg(const Streets& streets, const Vehicle& vehicle);
/// Drops the legs and the route after the last committed leg.
void cut_route(Streets& streets, VehicleId id);
/// Makes the vehicle leave the road at the current end of its route.
void end_route(Streets& streets, VehicleId id);

/// Moves a vehicle to the lane that its turn needs, or past a slow vehicle, if there is a gap.
/// Without a gap for a turn, the vehicle waits a while at the last point where it can change.
void update_lane_choice(Streets& streets, VehicleId id, Tick now);

}  // namespace throng::traffic
