// Brings the vehicles of a checkpoint, whose ids are those of `names`, onto today's lane network.
#pragma once

#include "crowd/traffic/driving/streets.h"
#include "crowd/traffic/network/network_names.h"

namespace throng::traffic {

/// The vehicle with today's ids. Returns nothing if its route can no longer be driven, or if one of
/// its tracks is missing or has another length.
std::optional<Vehicle> renumbered(Vehicle vehicle, const NetworkNames& names,
                                  const LaneNetwork& network);

/// Stands a vehicle that could not be renumbered as near to `point` as it can without being in the
/// way, and plans its path afresh. A bus follows `line`, and another vehicle as much of its stored
/// route as can be driven. Returns false if there is no room, and leaves the vehicle without legs.
bool put_back(Streets& streets, VehicleId id, const NetworkNames& names, Vec2 point,
              const std::vector<CarriagewayId>& line);

}  // namespace throng::traffic
