#pragma once

#include "city/model/origin.h"

namespace throng::city {

/// A bounding box in degrees.
struct GeoBounds {
  LonLat south_west;
  LonLat north_east;

  /// One bit for each side of the box that the point is beyond. A line or an area misses the box if
  /// all its points share a bit.
  unsigned outcode(LonLat point) const {
    return (point.lon < south_west.lon ? 1U : 0U) | (point.lon > north_east.lon ? 2U : 0U) |
           (point.lat < south_west.lat ? 4U : 0U) | (point.lat > north_east.lat ? 8U : 0U);
  }
};

}  // namespace throng::city
