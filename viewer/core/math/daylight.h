#pragma once

#include "city/model/origin.h"
#include "viewer/core/math/geometry3d.h"

namespace throng::viewer {

/// The lighting at a time of day. Light colours are linear.
struct Daylight {
  /// The unit vector towards the sun or, at night, the moon.
  Vec3 sun;
  Vec3 sunlight;
  Vec3 skylight;
  /// The two sky colours are gamma-encoded for the screen.
  Vec3 zenith;
  Vec3 horizon;
  /// From 0 by day to 1 when the lamps are on.
  float night = 0;
};

/// Whatever the run's date, this assumes a day in late spring, with the sun highest at noon.
Daylight daylight_at(const city::Origin& origin, double hours);

}  // namespace throng::viewer
