#pragma once

#include "city/model/city.h"

namespace throng::city {

/// By rough outlines of the countries that keep left. Near a land border between the two customs it
/// can be wrong, which is what the override is for.
Side driving_side_at(LonLat place);

}  // namespace throng::city
