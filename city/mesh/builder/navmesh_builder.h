#pragma once

#include "city/mesh/builder/tile_raster.h"

namespace throng::city {

/// Builds one tile's navmesh with Recast, from its floor, the atlas's areas and the overlay.
TileMesh build_navmesh(const Tile& tile, const Atlas& atlas, const Overlay& overlay);

}  // namespace throng::city
