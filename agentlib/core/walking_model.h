#pragma once

// The one parameter set of the walking model: a variation on the collision-free speed model of
// Tordeux, Chraibi and Seyfried. docs/walking.md has the equations. Units are metres and seconds.

namespace throng::agentlib::model {

/// Free walking speeds.
inline constexpr float mean_speed = 1.34F;
inline constexpr float speed_spread = 0.2F;
inline constexpr float slowest_speed = 0.1F;
inline constexpr float fastest_speed = 2.4F;

/// Neighbours farther away than this have no effect.
inline constexpr float neighbour_range = 2.0F;

/// Neighbours who are this much higher or lower have no effect.
inline constexpr float neighbour_height = 1.0F;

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
inline constexpr float shuffle_speed = 0.07F;
inline constexpr float acceleration = 1.6F;
/// Speed is at most this value minus the summed repulsion strengths. It thus reaches zero at about
/// seven people per square metre.
inline constexpr float crush_repulsion = 2.8F;

// Contact: bodies that touch are pushed apart.
inline constexpr float contact_distance = 0.33F;
inline constexpr float contact_stiffness = 5.0F;
inline constexpr float contact_speed_limit = 0.6F;

/// The minimum distance between a body's centre and a wall.
inline constexpr float wall_distance = 0.2F;

/// Factors on the speed on level ground. Those for stairs are Weidmann's, for horizontal speed.
inline constexpr float upstairs_speed_factor = 0.46F;
inline constexpr float downstairs_speed_factor = 0.52F;
inline constexpr float yielding_speed_factor = 0.7F;

/// The free radius that a person needs in order to spawn.
inline constexpr float spawn_radius = 0.45F;

}  // namespace throng::agentlib::model
