#pragma once

#include <array>
#include <string_view>

#include "agentlib/walking_model.h"
#include "base/random.h"

namespace throng::agentlib {

enum class Physique : std::uint8_t { adult, child, senior, wheelchair };

/// The distribution of speed and size within one physique.
struct PhysiqueTraits {
  std::string_view name;
  float mean_speed = 0;
  float speed_spread = 0;
  /// The mean radius in excess of an average adult's, in metres.
  float girth = 0;
};

/// Indexed by Physique. Only the adult figures are validated against experiments.
inline constexpr std::array<PhysiqueTraits, 4> physiques{{
    {"adult", model::mean_speed, model::speed_spread, 0},
    {"child", 1.15F, 0.2F, -0.025F},
    {"senior", 1.0F, 0.2F, 0},
    {"wheelchair", 0.9F, 0.2F, 0.12F},
}};

inline constexpr float girth_spread = 0.015F;
/// The kernel sizes its neighbour search for this radius, so no body may exceed it.
inline constexpr float largest_girth = physiques.back().girth + girth_spread;

/// A person's fixed physical properties.
struct Build {
  Physique physique = Physique::adult;
  float free_speed = model::mean_speed;
  float girth = 0;

  /// Draws the speed from a clamped normal distribution, and the radius from a uniform one.
  static Build draw(Physique physique, const PhysiqueTraits& traits, Random& random) {
    constexpr float least_share_of_mean = 0.3F;
    const float least = std::max(model::slowest_speed, least_share_of_mean * traits.mean_speed);
    const float speed = random.normal(traits.mean_speed, traits.speed_spread);
    return {physique, std::clamp(speed, least, model::fastest_speed),
            traits.girth + random.uniform(-girth_spread, girth_spread)};
  }

  static auto fields(auto& self) { return std::tie(self.physique, self.free_speed, self.girth); }
};

}  // namespace throng::agentlib
