#pragma once

#include "base/position.h"
#include "base/shape.h"

namespace throng::city {

/// Ground that not everybody may cross, or not in every direction: a gate, a one-way path or an
/// escalator.
struct Passage {
  Level level = ground_level;
  Shape shape;
  /// If false, whoever must avoid steps avoids the shape too.
  bool is_step_free = true;
  /// Lines across the shape, each of which can be crossed only from its right to its left. They are
  /// walls, and a wall blocks only from its left. The navmesh is cut along them, and the pedestrian
  /// graph crosses the cut in one direction.
  std::vector<Segment> one_way_lines;
  /// The horizontal speed in m/s at which the ground carries people over those lines.
  float speed = 0;

  Box bounds() const {
    Box box = shape.bounds();
    for (const Segment& line : one_way_lines) {
      box.add(line.bounds());
    }
    return box;
  }
  THRONG_FIELDS(level, shape, is_step_free, one_way_lines, speed);
};

/// Lines that are closer than this could leave no navmesh between them.
inline constexpr float min_one_way_spacing = 1.4F;

}  // namespace throng::city
