#pragma once

#include "base/fields.h"
#include "base/geometry.h"

namespace throng::inline base {

/// A rectangle at any angle. Its local x runs along `axis`, and its local y to the left of that.
struct OrientedBox {
  Vec2 centre;
  /// The axis must have unit length.
  Vec2 axis{1, 0};
  Vec2 half_size;

  constexpr Vec2 direction_to_local(Vec2 direction) const {
    return {dot(direction, axis), cross(axis, direction)};
  }
  constexpr Vec2 to_local(Vec2 point) const { return direction_to_local(point - centre); }
  constexpr Vec2 from_local(Vec2 point) const {
    return centre + axis * point.x + left_of(axis) * point.y;
  }
  constexpr Box local_box() const { return {-half_size, half_size}; }
  constexpr OrientedBox grown(float margin) const {
    return {centre, axis, half_size + Vec2{margin, margin}};
  }

  constexpr bool contains(Vec2 point) const { return local_box().contains(to_local(point)); }
  constexpr Vec2 nearest_to(Vec2 point) const {
    return from_local(local_box().nearest_to(to_local(point)));
  }
  /// Returns zero for a point inside the box.
  float distance_to(Vec2 point) const {
    const Vec2 local = to_local(point);
    return distance(local_box().nearest_to(local), local);
  }
  constexpr bool intersects(const Segment& line) const {
    return clip({to_local(line.from), to_local(line.to)}, local_box()).has_value();
  }

  /// Half the length of the box's projection onto a unit direction.
  float extent_along(Vec2 direction) const {
    return half_size.x * std::abs(dot(axis, direction)) +
           half_size.y * std::abs(cross(axis, direction));
  }
  Box bounds() const {
    const Vec2 extent{extent_along({1, 0}), extent_along({0, 1})};
    return {centre - extent, centre + extent};
  }
  bool overlaps(const OrientedBox& other) const {
    const auto separates = [&](Vec2 direction) {
      return std::abs(dot(other.centre - centre, direction)) >
             extent_along(direction) + other.extent_along(direction);
    };
    return !separates(left_of(axis)) && !separates(left_of(other.axis)) && !separates(axis) &&
           !separates(other.axis);
  }

  bool operator==(const OrientedBox&) const = default;
  THRONG_FIELDS(centre, axis, half_size);
};

}  // namespace throng::inline base
