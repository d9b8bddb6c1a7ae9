#pragma once

#include "base/box_index.h"
#include "city/compile/city_draft.h"

namespace throng::city {

/// Returns the exact walkable ground in a box. `piece_index` holds the bounds of the pieces.
Shape floor_in(const Box& box, Level level, std::span<const GroundPiece> pieces,
               const BoxIndex& piece_index);

}  // namespace throng::city
