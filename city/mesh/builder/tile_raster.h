#pragma once

#include "city/model/ground_raster.h"

namespace throng::city {

/// The number of extra cells on each side of a tile, which show Recast that the ground goes on.
inline constexpr int tile_raster_border = 2;

/// Whether the overlay can make the tile's navmesh differ from the compiled one.
bool is_edited(const Tile& tile, const Overlay& overlay);

/// Returns the cells that a tile's navmesh is made from. They connect two parts of the ground if,
/// and only if, a body fits through between them.
GroundRaster rasterise(const Tile& tile, const Atlas& atlas, const Overlay& overlay);

}  // namespace throng::city
