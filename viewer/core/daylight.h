#pragma once

#include "city/model/origin.h"
#include "viewer/core/space.h"

namespace throng::viewer {

/// The light at a time of day. Colours are in proportion to energy.
struct Daylight {
  /// Towards the sun or, at night, the moon.
  Vec3 sun;
  Vec3 sunlight;
  Vec3 skylight;
  /// These two are as the screen shows them.
  Vec3 zenith;
  Vec3 horizon;
  /// From 0 by day to 1 when the lamps are on.
  float night = 0;
};

/// A run has no date, so it is a day in late spring, and the sun is highest at noon.
Daylight daylight_at(const city::Origin& origin, double hours);

}  // namespace throng::viewer
