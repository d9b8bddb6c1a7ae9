#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "base/fields.h"

namespace throng::inline base {

inline constexpr float infinity = std::numeric_limits<float>::infinity();

/// No coordinate is farther than this from the local origin, so a float resolves a millimetre.
inline constexpr float max_coordinate = 16'000;

/// A point or a direction, in metres east and north of the local origin.
struct Vec2 {
  float x = 0;
  float y = 0;

  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
  friend constexpr Vec2 operator*(Vec2 a, float factor) { return {a.x * factor, a.y * factor}; }
  friend constexpr Vec2 operator/(Vec2 a, float divisor) { return {a.x / divisor, a.y / divisor}; }
  friend constexpr bool operator==(Vec2, Vec2) = default;
  constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
  THRONG_FIELDS(x, y);
};

constexpr float square(float value) {
  return value * value;
}
constexpr float dot(Vec2 a, Vec2 b) {
  return a.x * b.x + a.y * b.y;
}
/// The result is positive when `b` points to the left of `a`.
constexpr float cross(Vec2 a, Vec2 b) {
  return a.x * b.y - a.y * b.x;
}
constexpr Vec2 left_of(Vec2 direction) {
  return {-direction.y, direction.x};
}
constexpr Vec2 right_of(Vec2 direction) {
  return {direction.y, -direction.x};
}
constexpr Vec2 lerp(Vec2 a, Vec2 b, float fraction) {
  return a + (b - a) * fraction;
}
constexpr float distance_squared(Vec2 a, Vec2 b) {
  return dot(a - b, a - b);
}
inline float length(Vec2 vector) {
  return std::sqrt(dot(vector, vector));
}
inline float distance(Vec2 a, Vec2 b) {
  return length(a - b);
}
inline int floor_to_int(float value) {
  const int truncated = static_cast<int>(value);
  return truncated - static_cast<int>(value < static_cast<float>(truncated));
}

/// Normalises a vector. Returns zero for a vector of nearly zero length.
inline Vec2 unit(Vec2 vector) {
  const float size = length(vector);
  return size > 1e-6F ? vector / size : Vec2{};
}

/// Whether both coordinates are within `max_coordinate`. Returns false for NaN.
inline bool is_in_range(Vec2 point) {
  return std::abs(point.x) <= max_coordinate && std::abs(point.y) <= max_coordinate;
}

/// An axis-aligned rectangle, empty by default.
struct Box {
  Vec2 low{infinity, infinity};
  Vec2 high{-infinity, -infinity};

  static constexpr Box around(Vec2 point, float radius) { return Box{point, point}.grown(radius); }

  constexpr bool empty() const { return low.x > high.x; }
  constexpr Vec2 centre() const { return lerp(low, high, 0.5F); }
  constexpr Vec2 size() const { return high - low; }
  constexpr Box grown(float margin) const {
    return {low - Vec2{margin, margin}, high + Vec2{margin, margin}};
  }
  constexpr bool contains(Vec2 point) const { return overlaps({point, point}); }
  constexpr bool overlaps(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
           other.low.y <= high.y;
  }
  constexpr Vec2 nearest_to(Vec2 point) const {
    return {std::clamp(point.x, low.x, high.x), std::clamp(point.y, low.y, high.y)};
  }
  constexpr void add(Vec2 point) { add(Box{point, point}); }
  constexpr void add(const Box& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
  }
  THRONG_FIELDS(low, high);
};

struct Segment {
  Vec2 from;
  Vec2 to;

  float length() const { return distance(from, to); }
  Vec2 direction() const { return unit(to - from); }
  constexpr Vec2 at(float fraction) const { return lerp(from, to, fraction); }
  constexpr Box bounds() const {
    Box box{from, from};
    box.add(to);
    return box;
  }
  /// The position of the nearest point on the segment, from 0 at `from` to 1 at `to`.
  constexpr float fraction_nearest_to(Vec2 point) const {
    const Vec2 along = to - from;
    return std::clamp(dot(point - from, along) / std::max(dot(along, along), 1e-12F), 0.0F, 1.0F);
  }
  constexpr Vec2 nearest_to(Vec2 point) const { return at(fraction_nearest_to(point)); }
  float distance_to(Vec2 point) const { return distance(nearest_to(point), point); }

  /// Returns where `other` crosses this segment, as a fraction of this segment's length.
  constexpr std::optional<float> intersection(const Segment& other) const {
    const Vec2 mine = to - from;
    const Vec2 theirs = other.to - other.from;
    const float determinant = cross(mine, theirs);
    if (determinant == 0) return std::nullopt;
    const float fraction = cross(other.from - from, theirs) / determinant;
    const float their_fraction = cross(other.from - from, mine) / determinant;
    if (fraction < 0 || fraction > 1 || their_fraction < 0 || their_fraction > 1)
      return std::nullopt;
    return fraction;
  }
  THRONG_FIELDS(from, to);
};

inline float gap_between(const Segment& a, const Segment& b) {
  if (a.intersection(b)) return 0;
  return std::min(
      {a.distance_to(b.from), a.distance_to(b.to), b.distance_to(a.from), b.distance_to(a.to)});
}

/// The part of a segment that lies in a box.
constexpr std::optional<Segment> clip(const Segment& segment, const Box& box) {
  float enter = 0;
  float leave = 1;
  const auto narrow = [&](float start, float change, float low, float high) {
    if (change == 0) return low <= start && start <= high;
    const float at_low = (low - start) / change;
    const float at_high = (high - start) / change;
    enter = std::max(enter, std::min(at_low, at_high));
    leave = std::min(leave, std::max(at_low, at_high));
    return enter <= leave;
  };
  const Vec2 along = segment.to - segment.from;
  if (!narrow(segment.from.x, along.x, box.low.x, box.high.x) ||
      !narrow(segment.from.y, along.y, box.low.y, box.high.y)) {
    return std::nullopt;
  }
  return Segment{segment.at(enter), leave == 1 ? segment.to : segment.at(leave)};
}

}  // namespace throng::inline base
