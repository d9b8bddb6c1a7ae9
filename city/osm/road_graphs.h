#pragma once

#include "city/compile/plan.h"
#include "city/osm/roads.h"

namespace throng::city {

/// The links that each way of the map has become.
using WayLinks = std::map<OsmId, std::vector<LinkId>>;

/// Adds where bicycles, cars and buses may go, which way and how fast, and the routes of buses.
void plan_road_graphs(const Map& map, const RoadWidths& widths, Plan& plan);

}  // namespace throng::city
