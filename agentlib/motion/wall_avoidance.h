#pragma once

#include "agentlib/motion/bodies.h"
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

/// The proposed steps of a run of consecutive bodies, which each pass of the kernel hands on to the
/// next.
struct StepBatch {
  /// A batch of this size fits in the L1 cache.
  static constexpr Slot capacity = 256;
  /// Indexed by slot minus `begin`.
  using Column = std::array<float, capacity + BodyColumns::padding>;

  Slot begin;
  Slot end;
  Column wanted_x, wanted_y, step_x, step_y, speed;
};

/// Deflects and shortens the steps that walls obstruct, and updates `wall_clearance`.
void avoid_walls(const city::LevelWallGrids& walls, BodyColumns& c, StepBatch& steps);

}  // namespace throng::agentlib
