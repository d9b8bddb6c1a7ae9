#pragma once

#include <optional>

#include "city/compile/import_report.h"
#include "city/import/osm/map/map.h"
#include "city/model/road_graphs.h"

namespace throng::city {

/// Reads all of a route relation but its ways. Returns nothing if it has too few stops on the map.
std::optional<RoadGraphs::BusRoute> bus_route_of(const MapRelation& relation, const Map& map,
                                                 ImportReport& report);

}  // namespace throng::city
