#pragma once

#include "city/compile/plan.h"
#include "city/osm/map.h"

namespace throng::city {

/// Interprets a map: adds its areas, ground, doors and places to the plan.
void plan_map(const Map& map, Plan& plan);

}  // namespace throng::city
