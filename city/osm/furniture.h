#pragma once

#include "city/compile/doors.h"
#include "city/osm/map.h"

namespace throng::city {

/// Adds the map's benches and bus stops as smart objects, and connects each to a nearby walkway.
void plan_furniture(const Map& map, const StreetLines& lines, Plan& plan);

}  // namespace throng::city
