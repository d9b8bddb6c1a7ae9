#pragma once

#include "base/geometry.h"

namespace throng::city {

struct LonLat {
  double lon = 0;
  double lat = 0;

  static auto fields(auto& self) { return std::tie(self.lon, self.lat); }
};

/// The origin of the local coordinates. The simulation uses small floats relative to it, and input
/// and output apply the shift in double precision.
struct Origin {
  /// The origin in the user's own coordinates. Both values are zero for a map.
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

  /// Rounds to millimetres, which hides the last-bit differences between hosts' maths libraries.
  Vec2 to_local(LonLat place) const;
  LonLat to_earth(double x, double y) const;

 private:
  LonLat centre_;
  double centre_northing_ = 0;
};

}  // namespace throng::city
