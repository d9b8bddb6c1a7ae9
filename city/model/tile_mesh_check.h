#pragma once

#include "city/model/city.h"

namespace throng::city {

/// Throws FieldFault unless the mesh is laid out as the compiler makes them. Detour trusts every
/// count and index in its data.
void check_tile_mesh(const TileMesh& mesh);

}  // namespace throng::city
