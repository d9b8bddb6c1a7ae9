// The sections that chart a run over time. A section is empty if it has nothing to show.
#pragma once

#include "clients/report/charts.h"
#include "clients/report/run_results.h"

namespace throng::report {

Series outdoors_series(const RunResults& run);
Series remaining_series(const RunResults& run);
/// Returns the percentage of trips in each bin of duration.
Series duration_histogram(const std::vector<const proto::Measures::Tally*>& tallies,
                          double max_seconds);
Html population_section(const RunResults& run);
Html trip_section(const RunResults& run);
Html gauge_section(const RunResults& run);
Html clearance_section(const RunResults& run);

}  // namespace throng::report
