#pragma once

#include <string>

#include "city/model/city.h"

namespace throng::city {

/// The areas, walls, joints, entrances and places of a city: in WGS 84, or for a scene in its own
/// metres.
std::string to_geojson(const City& city);

}  // namespace throng::city
