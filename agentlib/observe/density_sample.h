#pragma once

#include "base/id.h"
#include "base/position.h"

namespace throng::agentlib {

/// One person's sample for the run's statistics. It is small, since there is one for everybody.
struct DensitySample {
  /// The area of a density cell, in square metres.
  static constexpr float cell_area = 4;
  /// The unit of `speed`, in millimetres per second.
  static constexpr unsigned speed_step = 20;

  PersonId id;
  Vec2 position;
  Level level = ground_level;
  /// The number of people in the same density cell, including this person.
  std::uint8_t people_in_cell = 0;
  std::uint8_t speed = 0;

  THRONG_FIELDS(id, position, level, people_in_cell, speed);
};

}  // namespace throng::agentlib
