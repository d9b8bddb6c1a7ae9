#include "agentlib/core/walking_parameters.h"

#include <array>

namespace throng::agentlib {
namespace {

using P = WalkingParameters;

constexpr auto parameter_table = std::to_array<WalkingParameter>({
    {"upstairs_speed", &P::upstairs_speed, 0.51F, 0.1F, 1.34F, false},
    {"downstairs_speed", &P::downstairs_speed, 0.67F, 0.1F, 1.34F, false},
    {"upstairs_flow", &P::upstairs_flow, 1.03F, 0.3F, 1.5F, false},
    {"downstairs_flow", &P::downstairs_flow, 1.1F, 0.3F, 1.5F, false},
    {"wall_cost", &P::wall_cost, 1.73F, 0, 6},
    {"wall_cost_range", &P::wall_cost_range, 0.46F, 0.2F, 1},
    {"crowding_cost", &P::crowding_cost, 0.1F, 0, 1},
});

}  // namespace

std::span<const WalkingParameter> walking_parameter_table() {
  return parameter_table;
}

WalkingParameters standard_walking_parameters() {
  WalkingParameters parameters;
  for (const WalkingParameter& parameter : parameter_table) {
    parameters.*parameter.field = parameter.standard;
  }
  return parameters;
}

}  // namespace throng::agentlib
