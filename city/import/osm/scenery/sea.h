#pragma once

#include "city/import/osm/map/map.h"

namespace throng::city {

/// Returns the area to the right of a map's coastlines, within its extent. A coastline that the
/// extract cuts off is extended to the nearest edge.
Shape sea_of(const Map& map);

}  // namespace throng::city
