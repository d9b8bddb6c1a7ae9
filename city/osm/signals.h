#pragma once

#include "city/model/city.h"
#include "city/osm/crossings.h"

namespace throng::city {

/// Lists where people cross the roadways of one level. Each such crossing gets a traffic light if
/// the map says that it has signals, or that its junction has. The lights of one junction share
/// their timing, and take turns by direction.
void plan_crossings_for_traffic(const Map& map, std::span<const Way> ways,
                                std::span<const Road> roads, std::span<const Crossing> inferred,
                                City& city);

}  // namespace throng::city
