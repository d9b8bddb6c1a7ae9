#pragma once

#include <functional>
#include <optional>

#include "agentlib/population.h"

namespace throng::crowd {

/// Finds spots for new people on one level, clear of walls and optionally of other people.
class Placement {
 public:
  using Filter = std::function<bool(Vec2)>;

  Placement(const city::Atlas& atlas, const agentlib::Population& population, Level level,
            Random random)
      : atlas_(atlas), population_(population), level_(level), random_(random) {}

  Random& random() { return random_; }

  /// A uniformly random spot in the area.
  std::optional<Vec2> spot_in(const Shape& area, bool needs_room);
  /// A spot within `reach` metres and in sight of one of `others`.
  std::optional<Vec2> spot_beside(std::span<const Vec2> others, float reach,
                                  const Filter& is_allowed = {});

 private:
  const city::Atlas& atlas_;
  const agentlib::Population& population_;
  Level level_;
  Random random_;
};

/// How far from a companion a new person is placed, in metres.
inline constexpr float companion_distance = 1.0F;

}  // namespace throng::crowd
