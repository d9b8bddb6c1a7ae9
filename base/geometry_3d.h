// Geometry in three dimensions. It uses no library maths, so results are the same on every host.
#pragma once

#include "base/fields.h"
#include "base/geometry.h"

namespace throng::inline base {

/// In world space the axes are east, north and up. In local space they are forwards, left and up.
struct Vector3 {
  float x = 0;
  float y = 0;
  float z = 0;

  static constexpr Vector3 at_height(Vec2 point, float height) {
    return {point.x, point.y, height};
  }
  constexpr Vec2 xy() const { return {x, y}; }

  friend constexpr Vector3 operator+(Vector3 a, Vector3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend constexpr Vector3 operator-(Vector3 a, Vector3 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend constexpr Vector3 operator*(Vector3 a, float factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
  }
  friend constexpr bool operator==(Vector3, Vector3) = default;

  THRONG_FIELDS(x, y, z);
};

constexpr float dot(Vector3 a, Vector3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
constexpr Vector3 cross(Vector3 a, Vector3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline float magnitude(Vector3 vector) {
  return std::sqrt(dot(vector, vector));
}

/// The result is within 1e-15 of the true value, and exact at multiples of 90 degrees.
double sine_of_degrees(double degrees);
inline double cosine_of_degrees(double degrees) {
  return sine_of_degrees(degrees + 90);
}

/// The unit vector at that many degrees anticlockwise from east.
Vec2 direction_of(float degrees);

/// The inverse of `direction_of`. Returns -180 to 180, rounded to a hundredth of a degree.
float degrees_of(Vec2 direction);

/// A unit quaternion.
struct Rotation {
  Vector3 axis;
  float w = 1;

  /// Rotates anticlockwise about x, then about y, then about z.
  static Rotation of_degrees(Vector3 angles);

  /// The product applies `inner` first and `outer` second.
  friend constexpr Rotation operator*(const Rotation& outer, const Rotation& inner) {
    return {inner.axis * outer.w + outer.axis * inner.w + cross(outer.axis, inner.axis),
            outer.w * inner.w - dot(outer.axis, inner.axis)};
  }
  constexpr Vector3 operator()(Vector3 vector) const {
    const Vector3 twice = cross(axis, vector) * 2;
    return vector + twice * w + cross(axis, twice);
  }
  constexpr Rotation inverse() const { return {axis * -1, w}; }
  friend constexpr bool operator==(const Rotation&, const Rotation&) = default;
};

/// Maps local space to its parent space: scales, then rotates, then translates.
struct Transform {
  Vector3 origin;
  Rotation rotation;
  float scale = 1;

  constexpr Vector3 operator()(Vector3 point) const { return origin + rotation(point * scale); }
  constexpr Vector3 to_local(Vector3 point) const {
    return rotation.inverse()(point - origin) * (1 / scale);
  }
  friend constexpr Transform operator*(const Transform& outer, const Transform& inner) {
    return {outer(inner.origin), outer.rotation * inner.rotation, outer.scale * inner.scale};
  }
  friend constexpr bool operator==(const Transform&, const Transform&) = default;
};

/// Rises from 0 to 1 as `fraction` does, with zero slope at both ends.
constexpr float smoothstep(float fraction) {
  fraction = std::clamp(fraction, 0.0F, 1.0F);
  return fraction * fraction * (3 - 2 * fraction);
}

}  // namespace throng::inline base
