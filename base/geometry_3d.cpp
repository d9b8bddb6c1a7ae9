#include "base/geometry_3d.h"

#include <cmath>
#include <numbers>

namespace throng::inline base {

double sine_of_degrees(double degrees) {
  // std::remainder is exact, so it gives the same result on every host.
  double angle = std::remainder(degrees, 360);
  if (std::abs(angle) > 90) angle = std::copysign(180, angle) - angle;
  if (std::abs(angle) == 90) return angle / 90;
  const double radians = angle * (std::numbers::pi / 180);
  double series = 1;
  for (int term = 20; term > 0; term -= 2) {
    series = 1 - series * radians * radians / (term * (term + 1));
  }
  return series * radians;
}

Vec2 direction_of(float degrees) {
  return {static_cast<float>(cosine_of_degrees(degrees)),
          static_cast<float>(sine_of_degrees(degrees))};
}

float degrees_of(Vec2 direction) {
  constexpr int bisection_steps = 22;
  if (direction == Vec2{}) return 0;
  float degrees = direction.y >= 0 ? 90 : -90;
  float step = 45;
  for (int round = 0; round < bisection_steps; ++round) {
    degrees += cross(direction_of(degrees), direction) >= 0 ? step : -step;
    step /= 2;
  }
  return std::round(degrees * 100) / 100;
}

Rotation Rotation::of_degrees(Vector3 angles) {
  const auto about = [](Vector3 line, float degrees) {
    const Vec2 half = degrees == 0 ? Vec2{1, 0} : direction_of(degrees / 2);
    return Rotation{line * half.y, half.x};
  };
  return about({0, 0, 1}, angles.z) * about({0, 1, 0}, angles.y) * about({1, 0, 0}, angles.x);
}

}  // namespace throng::inline base
