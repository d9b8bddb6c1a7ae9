#pragma once

#include "agentlib/bodies.h"
#include "city/model/wall_grid.h"

namespace throng::agentlib {

/// The proposed steps of a run of consecutive bodies, which each pass of the kernel hands on to the
/// next.
struct Steps {
  /// A batch of this size fits in the L1 cache.
  static constexpr Slot most = 256;
  /// Indexed by slot minus `begin`.
  using Column = std::array<float, most + BodyColumns::padding>;

  Slot begin;
  Slot end;
  Column wanted_x, wanted_y, step_x, step_y, speed;
};

/// Deflects and shortens the steps that walls obstruct, and updates `wall_clearance`.
void mind_walls(const city::LevelGrids& walls, BodyColumns& c, Steps& steps);

}  // namespace throng::agentlib
