#pragma once

#include "deploy/run_options.h"

namespace throng::deploy {

/// Each is the command's exit status.
enum class Applied : std::uint8_t { wholly = 0, in_part = 3 };

/// `throng apply`: brings a running cluster in line with a scenario and its files, and prints what
/// it has changed and what needs a restart. Otherwise it throws InputError for what was refused.
Applied apply_scenario(const proto::RunSpec& wanted, const std::string& connect, const Path& key);

}  // namespace throng::deploy
