#pragma once

#include "city/model/routes/profile.h"
#include "proto/run.pb.h"

namespace throng::city {

/// The stock routing profiles, with the run's own. Throws InputError for an invalid weight.
Profiles profiles_of(const proto::RunSpec& run);

}  // namespace throng::city
