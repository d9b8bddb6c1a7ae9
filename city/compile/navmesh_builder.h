#pragma once

#include <string>

#include "city/compile/ground.h"

namespace throng::city {

/// Detour's data for one tile, built with Recast from cells of that size; empty if nobody fits on
/// the tile's ground.
std::string build_navmesh(TileKey key, const TileGround& ground, float cell_size);

}  // namespace throng::city
