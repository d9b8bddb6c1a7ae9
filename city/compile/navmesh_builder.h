#pragma once

#include "city/model/atlas.h"

namespace throng::city {

/// How far beyond its tile a floor is worked out, so that the tile's own edge is no wall.
inline constexpr float tile_margin = 3;

/// One tile's navmesh, built with Recast from its floor and the atlas's areas and overlay.
TileMesh build_navmesh(const Tile& tile, const Atlas& atlas);

}  // namespace throng::city
