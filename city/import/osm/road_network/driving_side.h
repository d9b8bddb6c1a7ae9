#pragma once

#include "city/model/city.h"

namespace throng::city {

/// Looks the location up in rough outlines of the countries that drive on the left. The answer can
/// be wrong near a land border, so `--driving-side` can override it.
DrivingSide driving_side_at(LonLat lon_lat);

}  // namespace throng::city
