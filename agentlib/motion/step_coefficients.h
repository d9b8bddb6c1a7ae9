#pragma once

#include <algorithm>

#include "agentlib/core/walking_parameters.h"

namespace throng::agentlib {

/// The parameters, with what the kernel would otherwise derive from them for every neighbour.
struct StepCoefficients : WalkingParameters {
  StepCoefficients(const WalkingParameters& parameters, bool keeps_right)
      : WalkingParameters(parameters), side(keeps_right ? 1 : -1) {}

  /// How far from a wall somebody's centre must be for another to pass between, in metres.
  static constexpr float room_to_pass = 0.6F;

  /// 1 where people keep to the right, and -1 where they keep to the left.
  float side;
  float signed_side_preference = side * side_preference;
  /// Decides an exactly head-on meeting, in metres.
  float side_bias = side * 0.1F;

  /// No wall that is farther away has any effect.
  float wall_range = std::max(wall_drag_range, float{room_to_pass});

  float per_time_gap = 1 / time_gap;
  float per_path_width = 1 / path_width;
  float per_path_width_if_opposed = 1 / opposed_path_width - per_path_width;
  float per_urge_range = 1 / urge_range;
  /// From the weighted count of those ahead, to about their number per square metre.
  float crowding_to_density = 4 * per_urge_range * per_urge_range;
  float per_repulsion_range = 1 / repulsion_range;
  float per_sidestep_width = 1 / sidestep_width;
};

}  // namespace throng::agentlib
