#pragma once

#include "city/model/atlas.h"

namespace throng::agentlib {

/// The spots of a queue that grows from its `head` in the unit direction `back`. It runs along a
/// wall or folds, leaves a way past, and has a gap wherever others need to get through. There are
/// fewer than `count` only if there is no more room. A longer queue begins with the same spots.
std::vector<Vec2> lay_out_queue(Position head, Vec2 back, float spacing, std::size_t count,
                                const city::Atlas& atlas);

}  // namespace throng::agentlib
