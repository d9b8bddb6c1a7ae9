#pragma once

#include <span>
#include <string_view>

#include "base/fields.h"

namespace throng::agentlib {

/// The parameters of the walking model, in metres and seconds. docs/walking.md has the equations.
/// The values are in the source file, so that a new fit recompiles nothing else.
struct WalkingParameters {
  /// Horizontal speeds on stairs, for an adult of mean free speed.
  float upstairs_speed = 0;
  float downstairs_speed = 0;
  /// The capacity of stairs, in people per second and metre of width.
  float upstairs_flow = 0;
  float downstairs_flow = 0;

  /// In a travel-time field, a metre at distance w from a wall costs
  /// 1 + wall_cost (1 - w / wall_cost_range)^2, plus `crowding_cost` for each person per square
  /// metre who is held up there.
  float wall_cost = 0;
  float wall_cost_range = 0;
  float crowding_cost = 0;

  THRONG_FIELDS(upstairs_speed, downstairs_speed, upstairs_flow, downstairs_flow, wall_cost,
                wall_cost_range, crowding_cost);
};

/// One field of WalkingParameters, for code that reads or fits parameters by name.
struct WalkingParameter {
  std::string_view name;
  float WalkingParameters::* field = nullptr;
  float standard = 0;
  /// The range that a scenario or a fit may choose from.
  float least = 0;
  float most = 0;
  /// False for a value that is taken from the literature.
  bool is_fitted = true;
};

std::span<const WalkingParameter> walking_parameter_table();
WalkingParameters standard_walking_parameters();

}  // namespace throng::agentlib
