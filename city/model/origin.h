#pragma once

#include "base/geometry.h"

namespace throng::city {

struct LonLat {
  double lon = 0;
  double lat = 0;

  static auto fields(auto& self) { return std::tie(self.lon, self.lat); }
};

/// What local coordinates are measured from. Everything inside uses small floats; input and output
/// shift them by this in double precision.
struct Origin {
  /// The origin in the user's own coordinates: zero for a map.
  double x = 0;
  double y = 0;
  bool on_earth = false;
  LonLat place;

  static auto fields(auto& self) { return std::tie(self.x, self.y, self.on_earth, self.place); }
};

/// A transverse Mercator projection that is true to scale at its centre.
class Projection {
 public:
  explicit Projection(LonLat centre);

  /// Rounded to the millimetre, which hides the last bits in which hosts' maths libraries differ.
  Vec2 to_local(LonLat place) const;
  LonLat to_earth(double x, double y) const;

 private:
  LonLat centre_;
  double centre_northing_ = 0;
};

}  // namespace throng::city
