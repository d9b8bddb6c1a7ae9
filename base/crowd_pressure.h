// Crowd pressure, after Helbing, Johansson and Al-Abideen (2007). docs/monitors.md has the formula.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/geometry.h"

namespace throng::inline base {

/// In 1/s². Above this pressure, the crowd in their study turned turbulent.
inline constexpr float turbulent_pressure = 0.02F;
/// In people per square metre. In a thinner crowd, unlike velocities are people passing each other.
inline constexpr float min_pressure_density = 5;
/// Nobody who is farther away than this many metres affects the pressure on a person.
inline constexpr float pressure_reach = 5;

struct MovingPoint {
  Vec2 position;
  /// People on different floors do not count for each other.
  float z = 0;
  Vec2 velocity;
};

/// Returns the pressure on each person in 1/s², or nothing where the crowd is too thin to have one.
/// The same people in the same order give the same bits on every machine.
std::vector<std::optional<float>> crowd_pressures(std::span<const MovingPoint> people);

}  // namespace throng::inline base
