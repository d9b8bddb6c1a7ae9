#pragma once

#include "city/model/atlas.h"

namespace throng::city {

/// Whether the overlay can make the tile's navmesh differ from the compiled one.
bool is_edited(const Tile& tile, const Overlay& overlay);

/// Builds one tile's navmesh with Recast, from the tile's floor and the atlas's areas and overlay.
TileMesh build_navmesh(const Tile& tile, const Atlas& atlas);

}  // namespace throng::city
