#pragma once

// The commands that run a cluster. Each returns the exit status.

#include "deploy/run_options.h"

namespace throng::deploy {

/// `throng run`
int launch(const RunSettings& settings);

/// `throng resume`. With `out` among the options it goes on in a copy, which may part from the run
/// at an earlier time `at`.
int resume(const Path& directory, const GivenOptions& options, const std::string& at);

/// `throng replay`. It leaves the run as it is.
int replay(const Path& directory, const GivenOptions& options);

}  // namespace throng::deploy
