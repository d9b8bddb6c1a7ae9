#include "agentlib/core/walking_parameters.h"

#include <array>

namespace throng::agentlib {
namespace {

using P = WalkingParameters;

constexpr auto parameter_table = std::to_array<WalkingParameter>({
    {"time_gap", &P::time_gap, 0.496F, 0.2F, 0.9F},
    {"standstill_spacing", &P::standstill_spacing, 0.409F, 0.35F, 0.55F},
    {"path_width", &P::path_width, 0.427F, 0.25F, 0.8F},
    {"opposed_path_width", &P::opposed_path_width, 0.23F, 0.15F, 0.45F},
    {"opposition", &P::opposition, 1.26F, 0.5F, 2.5F},
    {"priority", &P::priority, 1.87F, 0, 4},
    {"creep_speed", &P::creep_speed, 0.0189F, 0.005F, 0.1F},
    {"min_spacing", &P::min_spacing, 0.285F, 0.24F, 0.34F, false},
    // The two jam densities make a crowd at a dead end stand at under 6, and at 8 to 9.
    {"jam_density", &P::jam_density, 4.9F, 4, 8, false},
    {"acceleration", &P::acceleration, 2.79F, 1, 4},
    {"urge_range", &P::urge_range, 1.32F, 0.7F, 1.9F},
    {"urge_from_behind", &P::urge_from_behind, 1.32F, 0, 3},
    {"caution_ahead", &P::caution_ahead, 0.88F, 0, 3},
    {"caution_in_merging", &P::caution_in_merging, 1.31F, 0, 2},
    {"wall_drag", &P::wall_drag, 1.64F, 0, 4},
    {"wall_drag_range", &P::wall_drag_range, 0.768F, 0.4F, 0.9F},
    {"urge_gain", &P::urge_gain, 1.23F, 0.5F, 6},
    {"repulsion", &P::repulsion, 9.2F, 1, 16},
    {"repulsion_range", &P::repulsion_range, 0.689F, 0.55F, 1.2F},
    {"wall_repulsion", &P::wall_repulsion, 0.869F, 0, 4},
    {"sidestep", &P::sidestep, 1.14F, 0, 3},
    {"sidestep_width", &P::sidestep_width, 0.465F, 0.3F, 0.9F},
    {"anticipation", &P::anticipation, 0.339F, 0, 1.2F},
    {"side_preference", &P::side_preference, 0.246F, 0, 1},
    {"following", &P::following, 0.382F, 0, 1.5F},
    {"persistence", &P::persistence, 0.1F, 0.05F, 1},
    {"noise", &P::noise, 0.2F, 0, 1, false},
    {"turn_rate", &P::turn_rate, 0.364F, 0.15F, 0.55F},
    {"contact_distance", &P::contact_distance, 0.425F, 0.33F, 0.48F},
    // Much stiffer, and a packed crowd shakes, because a tick is too long for its motion.
    {"contact_stiffness", &P::contact_stiffness, 1.8F, 0.5F, 3, false},
    {"eager_spacing", &P::eager_spacing, 0.308F, 0.24F, 0.42F},
    {"eager_jam_density", &P::eager_jam_density, 10.5F, 6, 14, false},
    {"eager_repulsion", &P::eager_repulsion, 2.35F, 0, 8},
    {"upstairs_speed", &P::upstairs_speed, 0.51F, 0.1F, 1.34F, false},
    {"downstairs_speed", &P::downstairs_speed, 0.67F, 0.1F, 1.34F, false},
    {"upstairs_flow", &P::upstairs_flow, 1.03F, 0.3F, 1.5F, false},
    {"downstairs_flow", &P::downstairs_flow, 1.1F, 0.3F, 1.5F, false},
    {"wall_cost", &P::wall_cost, 1.65F, 0, 5},
    {"wall_cost_range", &P::wall_cost_range, 0.308F, 0.2F, 0.8F},
    {"crowding_cost", &P::crowding_cost, 0.0528F, 0, 0.6F},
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
