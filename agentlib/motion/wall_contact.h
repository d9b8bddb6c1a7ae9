#pragma once

#include "city/model/walls/wall_grid.h"

namespace throng::agentlib {

/// The effect of the walls on one step.
struct WallContact {
  /// The step, shortened or deflected so that it keeps its distance from every wall.
  Vec2 step;
  /// The nearest wall's contribution to the desired direction.
  Vec2 repulsion;
};

/// The step must be at most half a metre long, and `near` must hold the walls near its start.
WallContact resolve_wall_contact(std::span<const city::WallQuad> near, Vec2 position, Vec2 step);

}  // namespace throng::agentlib
