#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "base/geometry.h"

namespace throng::city {

/// Four walls in one cache line, tested together with SIMD. Every processor has 128-bit vectors, so
/// no run-time dispatch is needed. An unused lane holds NaN, and so fails every comparison.
struct alignas(64) WallQuad {
  static constexpr int lanes = 4;
  using Floats [[gnu::vector_size(16)]] = float;
  /// A lane is all ones where a comparison is true.
  using Mask [[gnu::vector_size(16)]] = std::int32_t;

  static constexpr float unused_lane = std::numeric_limits<float>::quiet_NaN();
  static constexpr Floats no_walls{unused_lane, unused_lane, unused_lane, unused_lane};

  Floats from_x = no_walls;
  Floats from_y = no_walls;
  Floats to_x = no_walls;
  Floats to_y = no_walls;

  Segment operator[](int lane) const {
    return {{from_x[lane], from_y[lane]}, {to_x[lane], to_y[lane]}};
  }
  void set(int lane, const Segment& wall) {
    from_x[lane] = wall.from.x;
    from_y[lane] = wall.from.y;
    to_x[lane] = wall.to.x;
    to_y[lane] = wall.to.y;
  }

  /// Returns one bit per lane, with lane 0 in the lowest bit.
  static unsigned bits_of(Mask mask) {
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(mask & Mask{1, 2, 4, 8});
    return static_cast<unsigned>((low | high) | (low | high) >> 32);
  }

  /// The vectors from the nearest point of each wall to a query point, with their squared lengths.
  struct Offsets {
    Floats x, y, squared;
  };
  Offsets offsets_to(Vec2 point) const {
    const Floats along_x = to_x - from_x;
    const Floats along_y = to_y - from_y;
    const Floats east = point.x - from_x;
    const Floats north = point.y - from_y;
    Floats fraction =
        (east * along_x + north * along_y) / (along_x * along_x + along_y * along_y + 1e-12F);
    fraction = fraction > 0 ? fraction : 0;
    fraction = fraction < 1 ? fraction : 1;
    const Floats x = east - along_x * fraction;
    const Floats y = north - along_y * fraction;
    return {x, y, x * x + y * y};
  }

  /// Selects the walls that have the point on their left, where the ground is.
  Mask facing(Vec2 point) const {
    return (to_x - from_x) * (point.y - from_y) >= (to_y - from_y) * (point.x - from_x);
  }

  /// The distance along a ray in a unit direction to the front of each wall, or infinity on a miss.
  Floats ray_distances(Vec2 start, Vec2 direction) const {
    const Floats first = (from_y - start.y) * direction.x - (from_x - start.x) * direction.y;
    const Floats last = (to_y - start.y) * direction.x - (to_x - start.x) * direction.y;
    const Floats metres =
        ((from_x - start.x) * (to_y - from_y) - (from_y - start.y) * (to_x - from_x)) /
        (last - first);
    return ((first <= 0) & (last >= 0) & (metres >= 0)) ? metres : infinity;
  }

  /// A cheap filter that rejects most walls. It selects the walls that face `start` and may come
  /// within `margin` of the line from there. `direction` must have unit length.
  Mask may_block(Vec2 start, Vec2 direction, float length, float margin) const {
    const auto span_of = [&](Vec2 axis, float low, float high) {
      const Floats first = (from_x - start.x) * axis.x + (from_y - start.y) * axis.y;
      const Floats last = (to_x - start.x) * axis.x + (to_y - start.y) * axis.y;
      return ((first <= high) | (last <= high)) & ((first >= low) | (last >= low));
    };
    constexpr float rounding = 0.01F;
    return span_of(left_of(direction), -margin, margin) &
           span_of(direction, -margin - rounding, length + margin + rounding) & facing(start);
  }
};

}  // namespace throng::city
