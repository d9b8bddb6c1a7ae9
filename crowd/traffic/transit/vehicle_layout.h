// The inside of a bus, in metres on its own axes: x is forwards, and y is towards the kerb.
#pragma once

#include <array>

#include "base/geometry.h"

namespace throng::traffic::vehicle_layout {

inline constexpr float floor_height = 0.35F;
/// The x of the doors. People board at the front, and alight in the middle.
inline constexpr float entrance = 4.9F;
inline constexpr float exit = -0.7F;
/// The y of the step of either door.
inline constexpr float door_step_y = 1.0F;
inline constexpr float row_pitch = 0.75F;

/// Seats are taken in this order: from the back, a row at a time.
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

}  // namespace throng::traffic::vehicle_layout
