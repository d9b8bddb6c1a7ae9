#pragma once

#include "city/import.h"
#include "proto/run.pb.h"

namespace throng::city {

/// The city that a run asks for, with the scenario's own places.
City build_city(const proto::RunSpec& run, const CompileProgress& progress = {});

/// Runs the CITY service until the run ends.
void run_city_service(const std::string& endpoint, const CompileProgress& progress);

}  // namespace throng::city
