#pragma once

#include "base/files.h"
#include "migration/stored_state.h"
#include "proto/run.pb.h"

namespace throng::migration {

/// 0.1 stored indices into its lanes, bus lines and stops, but not what they stand for. This works
/// out 0.1's numbering from the run's city and timetable, and adds the sections that name the ids.
void upgrade_traffic(StoredState& state, const proto::RunSpec& spec, const Path& city_file);

}  // namespace throng::migration
