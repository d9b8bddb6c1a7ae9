#pragma once

#include "city/compile/plan.h"
#include "city/osm/roads.h"

namespace throng::city {

/// The links that were made from each OpenStreetMap way.
using WayLinks = std::map<OsmId, std::vector<LinkId>>;

/// Adds the links for bicycles, cars and buses, the turn restrictions and the bus routes.
void plan_road_graphs(const Map& map, const RoadWidths& widths, Plan& plan);

}  // namespace throng::city
