#include "viewer/core/math/daylight.h"

namespace throng::viewer {
namespace {

Vec3 sun_direction(float latitude, float hours) {
  const float declination = std::copysign(15 * degree, latitude);
  const float from_noon = (hours - 12) * 15 * degree;
  const float in_meridian = std::cos(declination) * std::cos(from_noon);
  return {-std::cos(declination) * std::sin(from_noon),
          std::sin(declination) * std::cos(latitude) - in_meridian * std::sin(latitude),
          std::sin(declination) * std::sin(latitude) + in_meridian * std::cos(latitude)};
}

}  // namespace

Daylight daylight_at(const city::Origin& origin, double hours) {
  constexpr double mid_latitude = 46;
  const auto latitude =
      static_cast<float>(origin.is_georeferenced ? origin.lon_lat.lat : mid_latitude);
  const Vec3 sun = sun_direction(latitude * degree, static_cast<float>(std::fmod(hours, 24)));
  const float elevation = std::asin(sun.z()) / degree;
  const float dawn = smooth_step(-9, 1, elevation);
  const float day = smooth_step(0, 20, elevation);
  const auto blend_by_time = [&](const Vec3& at_night, const Vec3& at_dawn, const Vec3& by_day) {
    return mix(mix(at_night, at_dawn, dawn), by_day, day);
  };

  Daylight light{
      .skylight = blend_by_time({0.1F, 0.115F, 0.19F}, {0.33F, 0.31F, 0.38F}, {0.46F, 0.51F, 0.6F}),
      .zenith = blend_by_time({0.02F, 0.035F, 0.1F}, {0.27F, 0.35F, 0.56F}, {0.3F, 0.52F, 0.85F}),
      .horizon = blend_by_time({0.09F, 0.11F, 0.19F}, {0.92F, 0.7F, 0.54F}, {0.8F, 0.87F, 0.94F}),
      .night = 1 - smooth_step(-4, 5, elevation)};
  // The light's elevation has a lower limit, because shadows would otherwise be infinitely long.
  const Vec3 source = elevation > 0 ? sun : -sun;
  light.sun = normalised({source.x(), source.y(), std::max(source.z(), 0.12F)});
  light.sunlight = elevation > 0 ? mix({0.95F, 0.5F, 0.22F}, {0.8F, 0.72F, 0.57F}, day) *
                                       smooth_step(0, 4, elevation)
                                 : Vec3(0.04F, 0.05F, 0.075F) * smooth_step(0, 8, -elevation);
  return light;
}

}  // namespace throng::viewer
