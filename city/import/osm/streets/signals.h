#pragma once

#include "city/import/osm/streets/crosswalks.h"

namespace throng::city {

/// Adds the crosswalks to the road graphs, and gives each of the map's signals its traffic lights.
/// On each approach that a signal controls, the light stands at a crosswalk if there is one that
/// may have it, and otherwise at a stop line.
void draft_signals(const Map& map, const RoadNodes& nodes, std::span<const Crosswalk> crosswalks,
                   CityDraft& draft);

}  // namespace throng::city
