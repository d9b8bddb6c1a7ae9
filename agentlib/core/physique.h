#pragma once

#include <array>
#include <string_view>

#include "agentlib/core/walking_model.h"
#include "base/random.h"

namespace throng::agentlib {

enum class Physique : std::uint8_t { adult, child, senior, wheelchair };

/// The distribution of speed and size within one physique.
struct PhysiqueTraits {
  std::string_view name;
  float mean_speed = 0;
  float speed_spread = 0;
  /// The mean radius in excess of an average adult's, in metres.
  float extra_radius = 0;
};

/// Indexed by Physique. Only the adult figures are validated against experiments.
inline constexpr std::array<PhysiqueTraits, 4> physiques{{
    {"adult", model::mean_speed, model::speed_spread, 0},
    {"child", 1.15F, 0.2F, -0.025F},
    {"senior", 1.0F, 0.2F, 0},
    {"wheelchair", 0.9F, 0.2F, 0.12F},
}};

inline constexpr float extra_radius_spread = 0.015F;
/// The kernel sizes its neighbour search for this radius, so no body may exceed it.
inline constexpr float max_extra_radius = physiques.back().extra_radius + extra_radius_spread;

/// A person's fixed physical properties.
struct BodyTraits {
  Physique physique = Physique::adult;
  float free_speed = model::mean_speed;
  float extra_radius = 0;

  /// Draws the speed from a clamped normal distribution, and the radius from a uniform one.
  static BodyTraits draw(Physique physique, const PhysiqueTraits& traits, Random& random) {
    constexpr float min_share_of_mean = 0.3F;
    const float min_speed = std::max(model::slowest_speed, min_share_of_mean * traits.mean_speed);
    const float speed = random.normal(traits.mean_speed, traits.speed_spread);
    return {physique, std::clamp(speed, min_speed, model::fastest_speed),
            traits.extra_radius + random.uniform(-extra_radius_spread, extra_radius_spread)};
  }

  THRONG_FIELDS(physique, free_speed, extra_radius);
};

}  // namespace throng::agentlib
