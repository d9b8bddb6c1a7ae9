#pragma once

#include "city/compile/city_draft.h"

namespace throng::city {

/// Receives the number of finished tiles. Calls come from any thread, but never from two at once.
using CompileProgress = std::function<void(std::size_t done, std::size_t total)>;

/// Builds a draft's area tree, ground, walls, navmesh and access points, and adds to its report.
/// The result does not depend on the number of threads.
City compile(CityDraft& draft, const CompileProgress& progress = {});

/// Adds places to a city that is already compiled.
void add_sites(City& city, std::vector<Site> sites);

}  // namespace throng::city
