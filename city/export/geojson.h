#pragma once

#include <string>

#include "city/model/city.h"

namespace throng::city {

/// Exports a city's areas, walls, joints, props, entrances and places. Coordinates are WGS 84 for a
/// map, and the user's own metres for an authored city.
std::string to_geojson(const City& city);

}  // namespace throng::city
