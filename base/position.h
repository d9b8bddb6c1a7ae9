#pragma once

#include <cstdint>

#include "base/fields.h"
#include "base/geometry.h"

namespace throng::inline base {

/// Identifies one of the surfaces that can lie above each other: a map's `layer`, or a storey or
/// staircase of a 3D scene. Each level has its own walls.
using Level = std::int16_t;

inline constexpr Level ground_level = 0;

struct Position {
  Vec2 point;
  Level level = ground_level;

  bool operator==(const Position&) const = default;
  THRONG_FIELDS(point, level);
};

}  // namespace throng::inline base
