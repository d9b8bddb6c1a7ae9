#pragma once

#include "base/id.h"
#include "base/position.h"

namespace throng::agentlib {

/// What a survey sees of somebody. It is small, since there is one for everybody.
struct Glimpse {
  /// In square metres.
  static constexpr float patch = 4;
  /// In millimetres a second.
  static constexpr unsigned speed_step = 20;

  PersonId id;
  Vec2 position;
  Level level = ground_level;
  /// How many stand in their patch of ground, with themselves.
  std::uint8_t company = 0;
  /// In steps of `speed_step`.
  std::uint8_t speed = 0;

  static auto fields(auto& self) {
    return std::tie(self.id, self.position, self.level, self.company, self.speed);
  }
};

}  // namespace throng::agentlib
