// A driver's mind: two demons that want one right foot.
#pragma once

#include "crowd/traffic/build.h"

namespace throng::traffic {

/// A vehicle or a person in the way.
struct Obstacle {
  /// From bumper to bumper.
  float gap = infinity;
  float speed = 0;
  /// The gap at which the driver wants to come to rest.
  float standing_gap = 0;
};

struct Outlook {
  float speed = 0;
  /// What the limit, the bends and their own haste come to.
  float wanted_speed = 0;
  /// To the next line at which they have to stop.
  float to_line = infinity;
  Obstacle vehicle;
  Obstacle person;
};

struct Demon {
  float loudness = 0;
  /// What it does with the right foot, in metres a second squared.
  float acceleration = 0;
};

/// Drives freely or follows, by the intelligent driver model of Treiber, Hennecke and Helbing, and
/// rolls up to lines. It is always equally loud.
Demon proactive_demon(const Build& build, const Outlook& outlook);

/// Watches the time to a collision, and brakes. It is silent above 8 s and loudest at 1 s.
Demon stress_demon(const Outlook& outlook);

/// What the louder of the two does. Stress never brakes less than the other would have.
float acceleration_of(const Build& build, const Outlook& outlook);

}  // namespace throng::traffic
