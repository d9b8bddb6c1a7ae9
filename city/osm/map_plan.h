#pragma once

#include "city/compile/plan.h"
#include "city/osm/map.h"

namespace throng::city {

/// Interprets a map, and adds its areas, ground, doors and places to the draft.
void plan_map(const Map& map, Plan& plan);

}  // namespace throng::city
