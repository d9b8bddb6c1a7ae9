#pragma once

#include "city/compile/compile.h"
#include "proto/transport/keys.h"

namespace throng::city {

/// Runs the CITY service until the run ends.
void run_city_service(const proto::Address& controller, const CompileProgress& progress);

}  // namespace throng::city
