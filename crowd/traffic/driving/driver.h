// The driver model: two demons compete to set a vehicle's acceleration.
#pragma once

#include "crowd/traffic/network/track.h"

namespace throng::traffic {

/// A vehicle or a person in the way.
struct Obstacle {
  /// In metres, from bumper to bumper.
  float gap = infinity;
  float speed = 0;
  /// The gap at which the driver wants to come to rest.
  float standing_gap = 0;
};

struct DriverInput {
  float speed = 0;
  /// The speed that results from the limit, the bends and the driver's speed factor.
  float desired_speed = 0;
  /// The distance to the next line at which the vehicle must stop.
  float to_line = infinity;
  Obstacle vehicle;
  Obstacle person;
};

struct Demon {
  float loudness = 0;
  /// In metres a second squared.
  float acceleration = 0;
};

/// Drives freely or follows, by the intelligent driver model of Treiber, Hennecke and Helbing, and
/// rolls up to stop lines. Its loudness is constant.
Demon proactive_demon(const VehicleType& type, const DriverInput& input);

/// Brakes by the time to collision. Its loudness rises from 0 at 8 s to 1 at 1 s.
Demon stress_demon(const DriverInput& input);

/// The louder demon wins, but the stress demon never brakes less than the proactive one would.
float acceleration_of(const VehicleType& type, const DriverInput& input);

}  // namespace throng::traffic
