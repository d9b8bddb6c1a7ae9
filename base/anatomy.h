// The proportions of a person, which those who place a hand and those who draw it must agree on.
#pragma once

#include <array>
#include <utility>

#include "base/id.h"
#include "base/random.h"

/// In metres, for somebody of the height that figures are modelled at.
namespace throng::anatomy {

inline constexpr float height = 1.75F;
inline constexpr float thigh = 0.43F;
/// To the sole.
inline constexpr float shin = 0.48F;
inline constexpr float upper_arm = 0.29F;
/// To the middle of the hand.
inline constexpr float forearm = 0.31F;
/// From the hips.
inline constexpr float waist = 0.1F;
/// From the waist.
inline constexpr float shoulders = 0.41F;
inline constexpr float neck = 0.48F;
inline constexpr float half_shoulders = 0.185F;
/// The height of the hips.
inline constexpr float wheelchair_seat = 0.56F;

/// Somebody's own height. `physique` counts adult, child, senior and wheelchair from 0.
inline float stature_of(PersonId id, std::size_t physique) {
  constexpr std::array<std::pair<float, float>, 4> ranges{
      {{1.52F, 1.96F}, {1.05F, 1.5F}, {1.5F, 1.82F}, {1.52F, 1.96F}}};
  Random random(0, id.value, 0, "height");
  const float share = (random.uniform() + random.uniform()) / 2;
  const auto [least, most] = ranges.at(physique);
  return least + (most - least) * share;
}

}  // namespace throng::anatomy
