#pragma once

#include "city/model/atlas.h"

namespace throng::city {

/// Whether the overlay can make the tile's navmesh differ from the compiled one.
bool is_edited(const Tile& tile, const Overlay& overlay);

/// Builds one tile's navmesh with Recast, from its floor, the atlas's areas and the overlay.
TileMesh build_navmesh(const Tile& tile, const Atlas& atlas, const Overlay& overlay);

}  // namespace throng::city
