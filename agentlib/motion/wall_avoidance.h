#pragma once

#include "agentlib/motion/bodies.h"
#include "city/model/walls/wall_grid.h"

namespace throng::agentlib {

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
