#pragma once

#include "base/geometry.h"

namespace throng::city {

struct LonLat {
  double lon = 0;
  double lat = 0;

  THRONG_FIELDS(lon, lat);
};

/// The origin of the local coordinates. The simulation uses small floats relative to it, and input
/// and output apply the shift in double precision.
struct Origin {
  /// The origin in the user's own coordinates. Both values are zero for a map.
  double x = 0;
  double y = 0;
  bool is_georeferenced = false;
  LonLat lon_lat;

  THRONG_FIELDS(x, y, is_georeferenced, lon_lat);
};

/// A transverse Mercator projection that is true to scale at its centre.
class Projection {
 public:
  explicit Projection(LonLat centre);

  /// Rounds to millimetres, which hides the last-bit differences between hosts' maths libraries.
  Vec2 to_local(LonLat lon_lat) const;
  LonLat to_lon_lat(double x, double y) const;

 private:
  LonLat centre_;
  double centre_northing_ = 0;
};

}  // namespace throng::city
