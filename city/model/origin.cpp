#include "city/model/origin.h"

#include <GeographicLib/TransverseMercator.hpp>

namespace throng::city {
namespace {

const GeographicLib::TransverseMercator& mercator() {
  using GeographicLib::Constants;
  static const GeographicLib::TransverseMercator wgs84(Constants::WGS84_a(), Constants::WGS84_f(),
                                                       1);
  return wgs84;
}

float to_millimetre(double metres) {
  return static_cast<float>(std::round(metres * 1000) / 1000);
}

}  // namespace

Projection::Projection(LonLat centre) : centre_(centre) {
  double easting = 0;
  mercator().Forward(centre.lon, centre.lat, centre.lon, easting, centre_northing_);
}

Vec2 Projection::to_local(LonLat lon_lat) const {
  double x = 0;
  double y = 0;
  mercator().Forward(centre_.lon, lon_lat.lat, lon_lat.lon, x, y);
  return {to_millimetre(x), to_millimetre(y - centre_northing_)};
}

LonLat Projection::to_lon_lat(double x, double y) const {
  LonLat lon_lat;
  mercator().Reverse(centre_.lon, x, y + centre_northing_, lon_lat.lat, lon_lat.lon);
  return lon_lat;
}

}  // namespace throng::city
