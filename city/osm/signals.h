#pragma once

#include "city/model/city.h"
#include "city/osm/crossings.h"

namespace throng::city {

/// A traffic light for each crossing of one level that the map says has signals, or that lies at a
/// junction which has. Those of one junction share their timing, and take turns by direction.
std::vector<Prop> traffic_lights_of(const Map& map, std::span<const Way> ways,
                                    std::span<const Road> roads,
                                    std::span<const Crossing> inferred);

}  // namespace throng::city
