#pragma once

#include "city/compile/compile.h"

namespace throng::city {

/// Runs the CITY service until the run ends.
void run_city_service(const std::string& endpoint, const CompileProgress& progress);

}  // namespace throng::city
