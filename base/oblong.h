#pragma once

#include "base/geometry.h"

namespace throng::inline base {

/// A rectangle at any angle. Its local x runs along `axis`, and its local y to the left of that.
struct Oblong {
  Vec2 centre;
  /// The axis must have unit length.
  Vec2 axis{1, 0};
  Vec2 half;

  constexpr Vec2 turned_to_own(Vec2 direction) const {
    return {dot(direction, axis), cross(axis, direction)};
  }
  constexpr Vec2 to_own(Vec2 point) const { return turned_to_own(point - centre); }
  constexpr Vec2 from_own(Vec2 point) const {
    return centre + axis * point.x + left_of(axis) * point.y;
  }
  constexpr Box own_box() const { return {-half, half}; }
  constexpr Oblong grown(float margin) const { return {centre, axis, half + Vec2{margin, margin}}; }

  constexpr bool contains(Vec2 point) const { return own_box().contains(to_own(point)); }
  constexpr Vec2 nearest_to(Vec2 point) const {
    return from_own(own_box().nearest_to(to_own(point)));
  }
  /// Returns zero for a point inside the box.
  float distance_to(Vec2 point) const {
    const Vec2 own = to_own(point);
    return distance(own_box().nearest_to(own), own);
  }
  constexpr bool is_met_by(const Segment& line) const {
    return clip({to_own(line.from), to_own(line.to)}, own_box()).has_value();
  }

  /// Half the length of the box's projection onto a unit direction.
  float reach_along(Vec2 direction) const {
    return half.x * std::abs(dot(axis, direction)) + half.y * std::abs(cross(axis, direction));
  }
  Box bounds() const {
    const Vec2 reach{reach_along({1, 0}), reach_along({0, 1})};
    return {centre - reach, centre + reach};
  }
  bool overlaps(const Oblong& other) const {
    const auto parts = [&](Vec2 direction) {
      return std::abs(dot(other.centre - centre, direction)) >
             reach_along(direction) + other.reach_along(direction);
    };
    return !parts(left_of(axis)) && !parts(left_of(other.axis)) && !parts(axis) &&
           !parts(other.axis);
  }

  bool operator==(const Oblong&) const = default;
  static auto fields(auto& self) { return std::tie(self.centre, self.axis, self.half); }
};

}  // namespace throng::inline base
