#pragma once

#include "city/compile/city_draft.h"
#include "city/import/osm/map/map.h"

namespace throng::city {

/// Interprets a map, and adds its areas, ground, doors and places to the draft.
void draft_map(Map map, CityDraft& draft);

}  // namespace throng::city
