#pragma once

// The fixed limits of the walking model, in metres and seconds. Its fitted parameters are in
// walking_parameters.h, and docs/walking.md has the equations.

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

/// The speed of somebody who inches forward.
inline constexpr float shuffle_speed = 0.07F;

/// The minimum distance between a body's centre and a wall.
inline constexpr float wall_distance = 0.2F;

/// The share of their free speed at which people give way.
inline constexpr float yielding_speed_factor = 0.7F;

/// The free radius that a person needs in order to spawn.
inline constexpr float spawn_radius = 0.45F;

}  // namespace throng::agentlib::model
