#pragma once

#include "city/compile/city_draft.h"

namespace throng::city {

/// Receives the number of finished tiles. Calls come from any thread, but never from two at once.
using CompileProgress = std::function<void(std::size_t done, std::size_t total)>;

/// Works out the walkable ground from a draft's ground pieces, and adds it to the city as tiles
/// with their navmeshes and walls. The city must have its area tree.
void add_tiles(City& city, CityDraft& draft, const CompileProgress& progress);

}  // namespace throng::city
