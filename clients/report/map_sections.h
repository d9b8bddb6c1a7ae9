#pragma once

#include "city/model/atlas.h"
#include "clients/report/html.h"
#include "clients/report/run_results.h"

namespace throng::report {

/// Returns the density and flow maps, and tables of the worst crowding and standstills.
Html map_sections(const RunResults& run, const city::Atlas& atlas);
/// Returns maps of the means in `after` minus the means in `before`.
Html difference_maps(const Runs& before, const Runs& after, const city::Atlas& atlas);

}  // namespace throng::report
