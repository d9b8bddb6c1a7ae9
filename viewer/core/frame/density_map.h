#pragma once

#include <span>

#include "viewer/core/frame/interpolated_people.h"

namespace throng::viewer {

/// A square grid of densities, in people per square metre.
struct DensityMap {
  static constexpr int cells = 256;

  /// Covers at least `box`, and counts the people whose feet are between `low` and `high`.
  DensityMap(const Box& box, std::span<const InterpolatedPerson> people, const Snapshot& snapshot,
             float low, float high);

  Box bounds;
  /// In metres. Each person is spread over 3 x 3 cells.
  float cell_size = 1;
  /// Row by row, starting at the south-west corner.
  std::vector<float> values;
};

}  // namespace throng::viewer
