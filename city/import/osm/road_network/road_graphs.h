#pragma once

#include "city/compile/city_draft.h"
#include "city/import/osm/streets/roads.h"

namespace throng::city {

/// Adds the links for bicycles, cars and buses, the turn restrictions and the bus routes.
void draft_road_graphs(const Map& map, const RoadWidths& widths, CityDraft& draft);

}  // namespace throng::city
