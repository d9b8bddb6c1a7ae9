#pragma once

#include "deploy/scenario/run_options.h"

namespace throng::deploy {

/// The values are the command's exit statuses.
enum class ApplyResult : std::uint8_t { complete = 0, partial = 3 };

/// `throng apply`: updates a running cluster to match a scenario, and prints what changed and what
/// needs a restart. Throws InputError if an edit was refused and nothing needs a restart.
ApplyResult apply_scenario(const proto::RunSpec& wanted, const std::string& connect,
                           const Path& key);

}  // namespace throng::deploy
