#pragma once

#include "deploy/run_options.h"

namespace throng::deploy {

/// `throng run`: starts the four processes, and watches over them until the run ends. Returns the
/// exit status.
int launch(const RunSettings& settings);

/// `throng resume`: the same, from the last checkpoint of a stored run.
int resume(const Path& directory, const GivenOptions& options);

}  // namespace throng::deploy
