#pragma once

#include <string>

#include "city/model/city.h"

namespace throng::city {

/// The areas, walls, entrances and places of a city that was made from a map, in WGS 84.
std::string to_geojson(const City& city);

}  // namespace throng::city
