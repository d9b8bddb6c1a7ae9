#pragma once

#include "city/model/walls/wall_grid.h"

namespace throng::agentlib {

/// A short way on one level, for which nobody asks CITY.
struct LocalPath {
  /// The first corner to make for, or else the end.
  Vec2 aim;
  float length = 0;
};

/// The shortest way round the walls that are near the straight line. If there is none, it is that
/// line.
LocalPath find_local_path(const city::WallGrid& walls, const Segment& line);

}  // namespace throng::agentlib
