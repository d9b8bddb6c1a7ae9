#pragma once

#include "deploy/scenario/run_options.h"

namespace throng::deploy {

/// Reads the part of the GTFS feed that serves the run's map into its spec, and gives the run the
/// timetable's date if it has none. Throws InputError.
void read_gtfs_feed(RunSettings& settings);

}  // namespace throng::deploy
