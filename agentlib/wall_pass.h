#pragma once

#include "agentlib/bodies.h"
#include "city/model/wall_grid.h"

namespace throng::agentlib {

/// The steps that some bodies in a row are about to take, as one pass of the kernel leaves them for
/// the next.
struct Steps {
  /// They then fit the first-level cache.
  static constexpr Slot most = 256;
  /// By position from `begin`.
  using Column = std::array<float, most + BodyColumns::padding>;

  Slot begin;
  Slot end;
  Column wanted_x, wanted_y, step_x, step_y, speed;
};

/// Turns and shortens those that walls are in the way of, and brings `wall_free` up to date.
void mind_walls(const city::LevelGrids& walls, BodyColumns& c, Steps& steps);

}  // namespace throng::agentlib
