#pragma once

#include "agentlib/motion/bodies.h"
#include "base/random.h"
#include "city/model/city.h"
#include "city/model/walls/wall_grid.h"

namespace throng::agentlib {

struct WalkingParameters;

/// Moves every body by one tick of the walking model, using all oneTBB threads and the processor's
/// widest vectors. Neither affects the result. Call Bodies::commit afterwards.
void move_bodies(Bodies& bodies, const city::LevelWallGrids& walls,
                 const WalkingParameters& parameters, city::DrivingSide side, Seed seed, Tick tick);

}  // namespace throng::agentlib
