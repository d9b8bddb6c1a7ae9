#pragma once

#include "city/model/atlas.h"

namespace throng::city {

/// A tile's floor extends this many metres beyond the tile, so that the tile's edge is not a wall.
inline constexpr float tile_margin = 3;

/// Builds one tile's navmesh with Recast, from the tile's floor and the atlas's areas and overlay.
TileMesh build_navmesh(const Tile& tile, const Atlas& atlas);

}  // namespace throng::city
