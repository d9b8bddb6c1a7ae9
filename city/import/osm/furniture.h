#pragma once

#include "city/compile/door_placer.h"
#include "city/import/osm/map/map.h"

namespace throng::city {

/// Adds the map's benches and bus stops as smart objects, and connects each to a nearby walkway.
void draft_furniture(const Map& map, const StreetLines& lines, CityDraft& draft);

}  // namespace throng::city
