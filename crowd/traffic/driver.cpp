#include "crowd/traffic/driver.h"

namespace throng::traffic {
namespace {

constexpr float hardest_braking = 8;

/// The intelligent driver model's interaction term, as a share of the acceleration.
float crowding_by(const Obstacle& obstacle, const Build& build, float speed) {
  if (obstacle.gap == infinity) return 0;
  const float closing = speed * (speed - obstacle.speed) /
                        (2 * std::sqrt(build.acceleration * build.comfortable_braking));
  const float wanted_gap = obstacle.standing_gap + std::max(speed * build.time_gap + closing, 0.0F);
  return square(wanted_gap / std::max(obstacle.gap, 0.05F));
}

/// The highest acceleration that still stops the vehicle at the line, comfortably if possible.
float acceleration_towards_line(const Build& build, float speed, float metres) {
  const float easing = build.comfortable_braking * seconds_per_tick;
  const float safe = std::sqrt(square(easing) + 2 * build.comfortable_braking * metres) - easing;
  if (speed <= safe + 2 * easing) return (safe - speed) / seconds_per_tick;
  return -square(speed) / (2 * std::max(metres, 0.01F));
}

}  // namespace

Demon proactive_demon(const Build& build, const Outlook& outlook) {
  constexpr float loudness = 0.6F;
  const float speed = outlook.speed;
  const float free_road = 1 - square(square(speed / outlook.wanted_speed));
  const float crowding = std::max(crowding_by(outlook.vehicle, build, speed),
                                  crowding_by(outlook.person, build, speed));
  float acceleration = build.acceleration * (std::max(free_road, 0.0F) - crowding);
  // The model alone would slow to a lower speed limit only long after the limit begins.
  if (free_road < 0)
    acceleration = std::min(
        acceleration, std::max((outlook.wanted_speed - speed) / seconds_per_tick, -firm_braking));
  if (outlook.to_line < square(speed) + 1)
    acceleration = std::min(
        acceleration, acceleration_towards_line(build, speed, std::max(outlook.to_line, 0.0F)));
  return {loudness, acceleration};
}

Demon stress_demon(const Outlook& outlook) {
  constexpr float silent_above = 8;
  constexpr float loudest_at = 1;
  Demon demon;
  for (const Obstacle& obstacle : {outlook.vehicle, outlook.person}) {
    const float closing = outlook.speed - obstacle.speed;
    if (closing <= 0 || obstacle.gap >= silent_above * closing) continue;
    const float loudness =
        std::min((silent_above - obstacle.gap / closing) / (silent_above - loudest_at), 1.0F);
    const float just_enough = square(closing) / (2 * std::max(obstacle.gap - obstacle.standing_gap,
                                                              obstacle.gap / 2 + 0.01F));
    demon = {std::max(demon.loudness, loudness),
             std::min(demon.acceleration, -just_enough * (1 + loudness / 2))};
  }
  return demon;
}

float acceleration_of(const Build& build, const Outlook& outlook) {
  const Demon proactive = proactive_demon(build, outlook);
  const Demon stress = stress_demon(outlook);
  const float chosen = stress.loudness > proactive.loudness
                           ? std::min(stress.acceleration, proactive.acceleration)
                           : proactive.acceleration;
  return std::max(chosen, -hardest_braking);
}

}  // namespace throng::traffic
