#pragma once

#include "city/model/vehicle_types.h"

namespace throng::traffic {

using city::vehicle_type_of;
using city::VehicleKind;
using city::VehicleType;

/// The distance between the centres of two vehicles that are bumper to bumper.
constexpr float bumper_distance(VehicleKind a, VehicleKind b) {
  return (vehicle_type_of(a).length + vehicle_type_of(b).length) / 2;
}

/// The distance between the centres of two vehicles that stand in a queue.
constexpr float queue_spacing(VehicleKind follower, VehicleKind leader) {
  return bumper_distance(follower, leader) + vehicle_type_of(follower).standing_gap;
}

/// The hardest that a driver brakes for a light or a crossing, in metres a second squared.
inline constexpr float firm_braking = 3.5F;

}  // namespace throng::traffic
