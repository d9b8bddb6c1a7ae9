#pragma once

#include "clients/report/html.h"
#include "clients/report/run_results.h"

namespace throng::report {

Html usage_sections(const RunResults& run);
/// Returns the information that is needed to reproduce the run.
Html provenance(const RunResults& run);

}  // namespace throng::report
