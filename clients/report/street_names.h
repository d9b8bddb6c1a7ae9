#pragma once

#include "city/model/atlas.h"

namespace throng::report {

/// Names the street or place that contains the spot, or else a nearby one. Failing that, returns
/// the coordinates, rounded so that neighbouring spots share a name.
std::string street_at(const city::Atlas& atlas, Position spot);

/// Formats a point in the user's coordinates.
std::string coordinates_of(const city::Atlas& atlas, Vec2 point);

}  // namespace throng::report
