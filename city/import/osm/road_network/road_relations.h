#pragma once

#include "city/import/osm/road_network/road_graphs.h"

namespace throng::city {

/// Adds the map's turn restrictions. `nodes` maps OpenStreetMap node ids to road graph nodes.
void draft_turn_bans(const Map& map, const WayLinks& ways,
                     const std::map<OsmId, std::uint32_t>& nodes, CityDraft& draft);

void draft_bus_routes(const Map& map, const WayLinks& ways, CityDraft& draft);

}  // namespace throng::city
