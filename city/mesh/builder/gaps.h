#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"

namespace throng::city {

/// A body keeps 0.2 m from walls. Between two, it can be pressed 1 cm closer to one of them.
inline constexpr float min_passable_width = 0.39F;

/// A straight line over the ground between two walls that face each other.
struct Gap {
  /// Along a passage, the gaps are at most this far apart.
  static constexpr float spacing = 0.1F;

  Segment across;
  /// Whether the ground gets no narrower close by on either side, as it would in a wedge.
  bool is_neck = false;
  /// Whether the ground is about as narrow for a step each way, as it would not be in a doorway.
  bool is_in_passage = false;
};

/// Measures the exact walls wherever they are less than 1 m apart. Each has the ground on its left,
/// and they may cross. The narrowest line of every way between them is among the results.
std::vector<Gap> find_gaps(std::span<const Segment> walls);

}  // namespace throng::city
