#pragma once

// The one parameter set of the walking model: a variation on the collision-free speed model of
// Tordeux, Chraibi and Seyfried. docs/walking.md gives the equations. Metres and seconds.

namespace throng::agentlib::model {

/// Free walking speeds.
inline constexpr float mean_speed = 1.34F;
inline constexpr float speed_spread = 0.2F;
inline constexpr float slowest_speed = 0.1F;
inline constexpr float fastest_speed = 2.4F;

/// Nobody farther away than this matters.
inline constexpr float neighbour_range = 2.0F;

/// Nor does anybody who is this much higher or lower.
inline constexpr float neighbour_height = 1.0F;

// Direction: away from those close by, more so from those ahead.
inline constexpr float repulsion = 8.5F;
inline constexpr float repulsion_range = 0.75F;
inline constexpr float repulsion_from_behind = 0.1F;

// Direction: out of the path of those who come the other way.
inline constexpr float sidestep = 2.0F;
inline constexpr float sidestep_width = 0.75F;
inline constexpr float side_bias = 0.1F;
/// Somebody who stands is passed as if they approached at this speed.
inline constexpr float standing_as_oncoming = 0.8F;

// Direction: away from walls, and a little at random when held up.
inline constexpr float wall_repulsion = 1.7F;
inline constexpr float wall_range = 0.4F;
inline constexpr float noise = 0.2F;

/// The share of the way to the wanted direction that the heading turns in a tick.
inline constexpr float turn_rate = 0.25F;

// Speed: keeps a time gap to those in the way.
inline constexpr float path_half_width = 0.45F;
inline constexpr float standstill_spacing = 0.45F;
inline constexpr float time_gap = 0.61F;
/// How much faster one may go for somebody at the very edge of the path.
inline constexpr float brushing_past = 1.7F;
inline constexpr float shuffle_speed = 0.07F;
inline constexpr float acceleration = 1.6F;
/// Nobody presses on where the repulsions' strengths add up to this, at about seven people a square
/// metre. What is left of it limits the speed.
inline constexpr float crush_repulsion = 2.8F;

// Bodies that touch ease apart.
inline constexpr float contact_distance = 0.33F;
inline constexpr float contact_stiffness = 5.0F;
inline constexpr float contact_speed_limit = 0.6F;

/// How near a body's centre can come to a wall.
inline constexpr float wall_distance = 0.2F;

/// Shares of the pace on level ground. Those for stairs are Weidmann's, and horizontal.
inline constexpr float pace_upstairs = 0.46F;
inline constexpr float pace_downstairs = 0.52F;
inline constexpr float pace_giving_way = 0.7F;

/// The space that somebody needs in order to appear.
inline constexpr float entry_spacing = 0.45F;

}  // namespace throng::agentlib::model
