// The inside of a bus, in its own axes: x is forwards, and y is towards the kerb.
#pragma once

#include <array>

#include "base/geometry.h"

namespace throng::traffic::saloon {

inline constexpr float floor_height = 0.35F;
/// People get on at the front, and off in the middle.
inline constexpr float entrance = 4.9F;
inline constexpr float exit = -0.7F;
/// From the aisle to the step of either door.
inline constexpr float to_the_step = 1.0F;
inline constexpr float row_pitch = 0.75F;

/// In the order in which they are taken: from the back, and a row at a time.
inline constexpr auto seats = [] {
  std::array<Vec2, 50> all{};
  std::size_t count = 0;
  for (int row = -6; row <= 6; ++row) {
    for (const float y : {-0.93F, -0.46F, 0.93F, 0.46F}) {
      if (row != 0 || y < 0) all[count++] = {exit + static_cast<float>(row) * row_pitch, y};
    }
  }
  return all;
}();

}  // namespace throng::traffic::saloon
