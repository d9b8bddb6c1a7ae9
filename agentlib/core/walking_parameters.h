#pragma once

#include <span>
#include <string_view>

#include "base/fields.h"

namespace throng::agentlib {

/// The parameters of the walking model, in metres and seconds. docs/walking.md has the equations.
/// The values are in the source file, so that a new fit recompiles nothing else.
struct WalkingParameters {
  // Speed: the limit that each neighbour ahead sets.
  /// For an adult of mean free speed, with no urge.
  float time_gap = 0;
  float standstill_spacing = 0;
  /// A neighbour this far to the side allows 1 m/s more.
  float path_width = 0;
  float opposed_path_width = 0;
  /// How soon a difference in course makes a neighbour count as opposed.
  float opposition = 0;
  /// The extra speed for whoever is further on where two ways merge.
  float priority = 0;
  /// Nobody waits for room altogether, until they come to `min_spacing`.
  float creep_speed = 0;
  float min_spacing = 0;
  /// People stop when those ahead of them stand about this densely, per square metre.
  float jam_density = 0;
  float acceleration = 0;

  // Speed: the urge, which scales that limit.
  float urge_range = 0;
  float urge_from_behind = 0;
  float caution_ahead = 0;
  float caution_in_merging = 0;
  float wall_drag = 0;
  float wall_drag_range = 0;
  /// How much more a positive urge counts than a negative one.
  float urge_gain = 0;

  // Direction.
  float repulsion = 0;
  float repulsion_range = 0;
  float wall_repulsion = 0;
  float sidestep = 0;
  float sidestep_width = 0;
  /// In seconds for each metre that a neighbour is ahead.
  float anticipation = 0;
  float side_preference = 0;
  float following = 0;
  /// The least that is left of the course, however strong the repulsion.
  float persistence = 0;
  float noise = 0;
  /// The share of a turn that is made in one tick.
  float turn_rate = 0;

  // Contact.
  float contact_distance = 0;
  float contact_stiffness = 0;

  // These replace `standstill_spacing`, `jam_density` and `repulsion` for a fully eager person.
  float eager_spacing = 0;
  float eager_jam_density = 0;
  float eager_repulsion = 0;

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

  THRONG_FIELDS(time_gap, standstill_spacing, path_width, opposed_path_width, opposition, priority,
                creep_speed, min_spacing, jam_density, acceleration, urge_range, urge_from_behind,
                caution_ahead, caution_in_merging, wall_drag, wall_drag_range, urge_gain, repulsion,
                repulsion_range, wall_repulsion, sidestep, sidestep_width, anticipation,
                side_preference, following, persistence, noise, turn_rate, contact_distance,
                contact_stiffness, eager_spacing, eager_jam_density, eager_repulsion,
                upstairs_speed, downstairs_speed, upstairs_flow, downstairs_flow, wall_cost,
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
