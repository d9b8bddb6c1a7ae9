#pragma once

#include "city/osm/road_graphs.h"

namespace throng::city {

/// Adds the map's turn restrictions. `nodes` maps OpenStreetMap node ids to road graph nodes.
void plan_turn_bans(const Map& map, const WayLinks& ways,
                    const std::map<OsmId, std::uint32_t>& nodes, Plan& plan);

void plan_bus_routes(const Map& map, const WayLinks& ways, Plan& plan);

}  // namespace throng::city
