#include "agentlib/core/walking_parameters.h"

#include <array>

namespace throng::agentlib {
namespace {

using P = WalkingParameters;

constexpr auto parameter_table = std::to_array<WalkingParameter>({
    {"time_gap", &P::time_gap, 0.56F, 0.2F, 0.9F},
    {"standstill_spacing", &P::standstill_spacing, 0.42F, 0.35F, 0.55F},
    {"path_width", &P::path_width, 0.41F, 0.25F, 0.8F},
    {"opposed_path_width", &P::opposed_path_width, 0.225F, 0.15F, 0.45F},
    {"opposition", &P::opposition, 0.957F, 0.5F, 2.5F},
    {"priority", &P::priority, 2.9F, 0, 4},
    {"creep_speed", &P::creep_speed, 0.0189F, 0.005F, 0.1F},
    {"min_spacing", &P::min_spacing, 0.285F, 0.24F, 0.34F, false},
    // The two jam densities make a crowd at a dead end stand at under 6, and at about 9.
    {"jam_density", &P::jam_density, 4.7F, 4, 8, false},
    {"acceleration", &P::acceleration, 2.79F, 1, 4},
    {"urge_range", &P::urge_range, 1.32F, 0.7F, 1.9F},
    {"urge_from_behind", &P::urge_from_behind, 1.82F, 0, 3},
    {"caution_ahead", &P::caution_ahead, 1.12F, 0, 3},
    {"caution_in_merging", &P::caution_in_merging, 1.5F, 0, 2},
    {"wall_drag", &P::wall_drag, 1.74F, 0, 4},
    {"wall_drag_range", &P::wall_drag_range, 0.78F, 0.4F, 0.9F},
    {"urge_gain", &P::urge_gain, 1.42F, 0.5F, 6},
    {"repulsion", &P::repulsion, 6.92F, 1, 16},
    {"repulsion_range", &P::repulsion_range, 0.689F, 0.55F, 1.2F},
    {"wall_repulsion", &P::wall_repulsion, 0.869F, 0, 4},
    {"sidestep", &P::sidestep, 1.8F, 0, 3},
    {"sidestep_width", &P::sidestep_width, 0.465F, 0.3F, 0.9F},
    {"anticipation", &P::anticipation, 0.339F, 0, 1.2F},
    {"side_preference", &P::side_preference, 0.27F, 0, 1},
    {"following", &P::following, 0.36F, 0, 1.5F},
    {"persistence", &P::persistence, 0.17F, 0.05F, 1},
    {"noise", &P::noise, 0.2F, 0, 1, false},
    {"turn_rate", &P::turn_rate, 0.364F, 0.15F, 0.55F},
    {"contact_distance", &P::contact_distance, 0.42F, 0.33F, 0.48F},
    // Much stiffer, and a packed crowd shakes, because a tick is too long for its motion.
    {"contact_stiffness", &P::contact_stiffness, 1.75F, 0.5F, 3, false},
    {"eager_spacing", &P::eager_spacing, 0.28F, 0.2F, 0.42F},
    {"eager_jam_density", &P::eager_jam_density, 9.8F, 6, 14, false},
    {"eager_repulsion", &P::eager_repulsion, 0.7F, 0, 8},
    {"upstairs_speed", &P::upstairs_speed, 0.51F, 0.1F, 1.34F, false},
    {"downstairs_speed", &P::downstairs_speed, 0.67F, 0.1F, 1.34F, false},
    {"upstairs_flow", &P::upstairs_flow, 1.03F, 0.3F, 1.5F, false},
    {"downstairs_flow", &P::downstairs_flow, 1.1F, 0.3F, 1.5F, false},
    {"wall_cost", &P::wall_cost, 0.2F, 0, 5},
    // Under two cells of the field, flows would depend on how the walls lie on its grid.
    {"wall_cost_range", &P::wall_cost_range, 0.452F, 0.4F, 0.8F},
    {"crowding_cost", &P::crowding_cost, 0.12F, 0, 0.6F},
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
