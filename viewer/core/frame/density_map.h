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

/// The densities at the ends of the colour scale, which is logarithmic.
inline constexpr float min_density = 0.003F;
inline constexpr float max_density = 5;

/// Returns a position on the colour scale, from 0 to 1.
float scale_position(float density);
Colour colour_on_scale(float position);

}  // namespace throng::viewer
