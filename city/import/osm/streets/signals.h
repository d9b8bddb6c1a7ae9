#pragma once

#include "city/import/osm/streets/crossings.h"
#include "city/model/city.h"

namespace throng::city {

/// Adds the pedestrian crossings of one level to the road graphs. A crossing gets a traffic light
/// if the map gives signals to the crossing or its junction. The lights of one junction share their
/// timing, and alternate by direction.
void draft_crossings_for_traffic(const Map& map, std::span<const Way> ways,
                                 std::span<const Road> roads,
                                 std::span<const InferredCrossing> inferred, City& city);

}  // namespace throng::city
