#pragma once

#include "agentlib/bodies.h"
#include "base/random.h"
#include "city/model/city.h"
#include "city/model/wall_grid.h"

namespace throng::agentlib {

/// Moves every body by one tick of the walking model, on as many threads as oneTBB allows and with
/// the widest vectors of this processor. Neither changes a bit of the result. Commit afterwards.
void move_bodies(Bodies& bodies, const city::LevelGrids& walls, city::Side side, Seed seed,
                 Tick tick);

}  // namespace throng::agentlib
