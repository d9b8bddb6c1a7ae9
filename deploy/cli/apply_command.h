#pragma once

#include "deploy/scenario/run_options.h"

namespace throng::deploy {

/// `throng apply`: updates a running cluster to match a scenario, and prints what changed and what
/// needs a restart. Returns the exit status. Throws InputError if an edit was refused and nothing
/// needs a restart.
int apply_scenario(const proto::RunSpec& wanted, const std::string& connect, const Path& key);

}  // namespace throng::deploy
