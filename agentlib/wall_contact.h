#pragma once

#include "city/model/wall_grid.h"

namespace throng::agentlib {

/// What the walls do to one step.
struct WallContact {
  /// The step, shortened or turned along the walls so that it keeps its distance from all of them.
  Vec2 step;
  /// The nearest wall's part in the wanted direction.
  Vec2 repulsion;
};

/// For a step of at most half a metre, among the walls that are near where it starts.
WallContact meet_walls(std::span<const city::WallQuad> near, Vec2 position, Vec2 step);

}  // namespace throng::agentlib
