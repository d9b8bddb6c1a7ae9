// The driver model: two demons compete to set a vehicle's acceleration.
#pragma once

#include "crowd/traffic/build.h"

namespace throng::traffic {

/// A vehicle or a person in the way.
struct Obstacle {
  /// In metres, from bumper to bumper.
  float gap = infinity;
  float speed = 0;
  /// The gap at which the driver wants to come to rest.
  float standing_gap = 0;
};

struct Outlook {
  float speed = 0;
  /// The speed that results from the limit, the bends and the driver's speed factor.
  float wanted_speed = 0;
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
Demon proactive_demon(const Build& build, const Outlook& outlook);

/// Brakes by the time to collision. Its loudness rises from 0 at 8 s to 1 at 1 s.
Demon stress_demon(const Outlook& outlook);

/// The louder demon wins, but the stress demon never brakes less than the proactive one would.
float acceleration_of(const Build& build, const Outlook& outlook);

}  // namespace throng::traffic
