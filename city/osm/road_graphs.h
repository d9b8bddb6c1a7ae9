#pragma once

#include "city/model/city.h"
#include "city/osm/map.h"

namespace throng::city {

/// Where bicycles, cars and buses may go, which way and how fast.
RoadGraphs road_graphs_of(const Map& map);

}  // namespace throng::city
