// Body proportions, shared by the code that poses an arm and the code that draws a person.
#pragma once

#include <array>
#include <utility>

#include "base/id.h"
#include "base/random.h"

/// Lengths in metres, for a person of the reference `height`.
namespace throng::anatomy {

inline constexpr float height = 1.75F;
inline constexpr float thigh = 0.43F;
/// The shin is measured from the knee to the sole.
inline constexpr float shin = 0.48F;
inline constexpr float upper_arm = 0.29F;
/// The forearm is measured to the middle of the hand.
inline constexpr float forearm = 0.31F;
/// The waist is this far above the hips.
inline constexpr float waist = 0.1F;
/// The shoulders and the neck are this far above the waist.
inline constexpr float shoulders = 0.41F;
inline constexpr float neck = 0.48F;
inline constexpr float half_shoulders = 0.185F;
/// The height of a wheelchair user's hips above the ground.
inline constexpr float wheelchair_seat = 0.56F;

/// A person's height in metres. `physique` is 0 to 3 for adult, child, senior and wheelchair user.
inline float stature_of(PersonId id, std::size_t physique) {
  constexpr std::array<std::pair<float, float>, 4> ranges{
      {{1.52F, 1.96F}, {1.05F, 1.5F}, {1.5F, 1.82F}, {1.52F, 1.96F}}};
  Random random(0, id.value, 0, "height");
  const float fraction = (random.uniform() + random.uniform()) / 2;
  const auto [shortest, tallest] = ranges.at(physique);
  return shortest + (tallest - shortest) * fraction;
}

}  // namespace throng::anatomy
