#pragma once

#include "city/osm/map.h"

namespace throng::city {

/// What lies to the right of a map's coastlines, within its extent. A coastline that an extract has
/// cut off is carried on to the nearest edge.
Shape sea_of(const Map& map);

}  // namespace throng::city
