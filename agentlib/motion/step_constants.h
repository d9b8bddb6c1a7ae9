#pragma once

namespace throng::agentlib::model {

// Direction: repulsion from close neighbours, which is stronger from those ahead.
inline constexpr float repulsion = 8.5F;
inline constexpr float repulsion_range = 0.75F;
inline constexpr float repulsion_from_behind = 0.1F;

// Direction: sidestepping oncoming neighbours.
inline constexpr float sidestep = 2.0F;
inline constexpr float sidestep_width = 0.75F;
inline constexpr float side_bias = 0.1F;
/// A standing neighbour is sidestepped as if approaching at this speed.
inline constexpr float standing_as_oncoming = 0.8F;

// Direction: repulsion from walls, and noise for a person who is slowed down.
inline constexpr float wall_repulsion = 1.7F;
inline constexpr float wall_range = 0.4F;
inline constexpr float noise = 0.2F;

/// The fraction by which the heading moves towards the desired direction in each tick.
inline constexpr float turn_rate = 0.25F;

// Speed: a person keeps a time gap to neighbours in their path.
inline constexpr float path_half_width = 0.45F;
inline constexpr float standstill_spacing = 0.45F;
inline constexpr float time_gap = 0.61F;
/// The extra speed allowed when the neighbour is at the very edge of the path.
inline constexpr float path_edge_speed = 1.7F;
inline constexpr float acceleration = 1.6F;
/// Speed is at most this value minus the summed repulsion strengths. It thus reaches zero at about
/// seven people per square metre.
inline constexpr float crush_repulsion = 2.8F;

// Contact: bodies that touch are pushed apart.
inline constexpr float contact_distance = 0.33F;
inline constexpr float contact_stiffness = 5.0F;
inline constexpr float contact_speed_limit = 0.6F;

}  // namespace throng::agentlib::model
