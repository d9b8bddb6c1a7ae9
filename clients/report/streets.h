#pragma once

#include "city/model/atlas.h"

namespace throng::report {

/// The street or place that a spot lies in, or else one that it is near. Failing that it gives the
/// coordinates, so roughly that neighbours share them.
std::string street_at(const city::Atlas& atlas, Position spot);

/// As the user has them.
std::string coordinates_of(const city::Atlas& atlas, Vec2 point);

}  // namespace throng::report
