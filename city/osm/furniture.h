#pragma once

#include "city/compile/doors.h"
#include "city/osm/map.h"

namespace throng::city {

/// Adds the map's benches and bus stops as objects, each with ground that joins it to a walkway.
void plan_furniture(const Map& map, const StreetLines& lines, Plan& plan);

}  // namespace throng::city
