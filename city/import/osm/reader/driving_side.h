#pragma once

#include "city/model/city.h"

namespace throng::city {

/// Looks the location up in JOSM's published borders, which include coastal waters and say where
/// traffic keeps left. Throws Failure if their file is missing.
DrivingSide driving_side_at(LonLat lon_lat);

}  // namespace throng::city
