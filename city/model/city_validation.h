#pragma once

// A city file can come from anyone, and its checksums prove only that it was copied whole. Every
// user of a city relies on what is checked here, and checks nothing again.

#include <string_view>
#include <vector>

#include "city/model/city.h"

namespace throng::city {

/// Throws InputError, with `context`, the field and the cause, if any id, number or size is one
/// that the compiler never makes. The time is in proportion to the city's size in bytes.
void validate_city(const City& city, std::string_view context);

/// The same for shafts that are to replace the city's own.
void validate_shafts(const std::vector<Shaft>& shafts, const City& city);

}  // namespace throng::city
