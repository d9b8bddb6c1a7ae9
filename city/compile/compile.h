#pragma once

#include "city/compile/ground_builder.h"

namespace throng::city {

/// Builds a draft's area tree, ground, walls, navmesh and access points, and adds to its report.
/// The result does not depend on the number of threads.
City compile(CityDraft& draft, const CompileProgress& progress = {});

/// Adds places to a city that is already compiled.
void add_sites(City& city, std::vector<Site> sites);

}  // namespace throng::city
