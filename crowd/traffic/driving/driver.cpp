#include "crowd/traffic/driving/driver.h"

namespace throng::traffic {
namespace {

constexpr float max_braking = 8;

/// The intelligent driver model's interaction term, as a share of the acceleration.
float interaction_term(const Obstacle& obstacle, const VehicleType& type, float speed) {
  if (obstacle.gap == infinity) return 0;
  const float closing = speed * (speed - obstacle.speed) /
                        (2 * std::sqrt(type.acceleration * type.comfortable_braking));
  const float desired_gap = obstacle.standing_gap + std::max(speed * type.time_gap + closing, 0.0F);
  return square(desired_gap / std::max(obstacle.gap, 0.05F));
}

/// The highest acceleration that still stops the vehicle at the line, comfortably if possible.
float acceleration_towards_line(const VehicleType& type, float speed, float metres) {
  const float braking_per_tick = type.comfortable_braking * seconds_per_tick;
  const float safe = std::sqrt(square(braking_per_tick) + 2 * type.comfortable_braking * metres) -
                     braking_per_tick;
  if (speed <= safe + 2 * braking_per_tick) return (safe - speed) / seconds_per_tick;
  return -square(speed) / (2 * std::max(metres, 0.01F));
}

}  // namespace

Demon proactive_demon(const VehicleType& type, const DriverInput& input) {
  constexpr float loudness = 0.6F;
  const float speed = input.speed;
  const float free_road = 1 - square(square(speed / input.desired_speed));
  const float interaction = std::max(interaction_term(input.vehicle, type, speed),
                                     interaction_term(input.person, type, speed));
  float acceleration = type.acceleration * (std::max(free_road, 0.0F) - interaction);
  // The model alone would slow to a lower speed limit only long after the limit begins.
  if (free_road < 0)
    acceleration = std::min(
        acceleration, std::max((input.desired_speed - speed) / seconds_per_tick, -firm_braking));
  if (input.to_line < square(speed) + 1)
    acceleration = std::min(acceleration,
                            acceleration_towards_line(type, speed, std::max(input.to_line, 0.0F)));
  return {loudness, acceleration};
}

Demon stress_demon(const DriverInput& input) {
  constexpr float silent_above = 8;
  constexpr float loudest_at = 1;
  Demon demon;
  for (const Obstacle& obstacle : {input.vehicle, input.person}) {
    const float closing = input.speed - obstacle.speed;
    if (closing <= 0 || obstacle.gap >= silent_above * closing) continue;
    const float loudness =
        std::min((silent_above - obstacle.gap / closing) / (silent_above - loudest_at), 1.0F);
    const float required_braking =
        square(closing) /
        (2 * std::max(obstacle.gap - obstacle.standing_gap, obstacle.gap / 2 + 0.01F));
    demon = {std::max(demon.loudness, loudness),
             std::min(demon.acceleration, -required_braking * (1 + loudness / 2))};
  }
  return demon;
}

float acceleration_of(const VehicleType& type, const DriverInput& input) {
  const Demon proactive = proactive_demon(type, input);
  const Demon stress = stress_demon(input);
  const float chosen = stress.loudness > proactive.loudness
                           ? std::min(stress.acceleration, proactive.acceleration)
                           : proactive.acceleration;
  return std::max(chosen, -max_braking);
}

}  // namespace throng::traffic
