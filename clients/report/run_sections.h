#pragma once

#include "clients/report/html.h"
#include "clients/report/run_results.h"

namespace throng::report {

/// Returns the sections about a run's people, trips, gauges, exits, objects and buses. A section
/// that has nothing to show is left out.
Html run_sections(const RunResults& run);
/// Lists the `error` events of the runs by cause. Returns empty HTML if there were none.
Html errors_of(const Runs& runs);
/// Lists the walking parameters that differ from the validated ones, or returns empty HTML.
Html changed_walking(const Runs& runs);
/// Returns the information that is needed to reproduce the run.
Html provenance(const RunResults& run);
/// Charts several runs together. Each set of runs has a name and a colour.
Html charts_of(const std::vector<std::pair<std::string, const Runs*>>& sets);

}  // namespace throng::report
