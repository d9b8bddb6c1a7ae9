#pragma once

// 3D geometry. Points are in metres east, north and up from the city's origin.

#include <osg/Matrixd>
#include <osg/Matrixf>
#include <osg/Vec3f>

#include <numbers>

#include "base/geometry.h"

namespace throng::viewer {

using Vec3 = osg::Vec3f;

inline constexpr float pi = std::numbers::pi_v<float>;
/// One degree in radians.
inline constexpr float degree = pi / 180;

inline Vec3 with_z(Vec2 point, float z) {
  return {point.x, point.y, z};
}
inline Vec2 xy_of(const Vec3& point) {
  return {point.x(), point.y()};
}
inline Vec3 normalised(Vec3 vector) {
  vector.normalize();
  return vector;
}

inline Vec3 mix(const Vec3& from, const Vec3& to, float fraction) {
  return from + (to - from) * fraction;
}

/// Horizontal angles are in radians anticlockwise from east.
inline Vec2 direction_at(float angle) {
  return {std::cos(angle), std::sin(angle)};
}
/// The direction after `step` of the `steps` equal steps that make a full turn from east.
inline Vec2 direction_at(int step, int steps) {
  return direction_at(2 * pi * static_cast<float>(step) / static_cast<float>(steps));
}
inline float angle_of(Vec2 direction) {
  return std::atan2(direction.y, direction.x);
}
/// Interpolates along the shorter arc.
inline float lerp_angle(float from, float to, float fraction) {
  return from + std::remainder(to - from, 2 * pi) * fraction;
}

/// Returns 0 up to `low`, 1 from `high` on, and a smooth curve in between.
inline float smooth_step(float low, float high, float value) {
  const float fraction = std::clamp((value - low) / (high - low), 0.0F, 1.0F);
  return fraction * fraction * (3 - 2 * fraction);
}

struct Ray {
  Vec3 from;
  /// A unit vector.
  Vec3 direction;

  Vec3 at(float metres) const { return from + direction * metres; }
  /// Returns the distance at which the ray reaches height `z`, or nullopt if it never does.
  std::optional<float> distance_to_height(float z) const {
    const float metres = (z - from.z()) / direction.z();
    return metres > 0 && metres < infinity ? std::optional(metres) : std::nullopt;
  }
  float distance_to_height(float z, float limit) const {
    return std::min(distance_to_height(z).value_or(limit), limit);
  }
};

}  // namespace throng::viewer
