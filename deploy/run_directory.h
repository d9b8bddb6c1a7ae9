#pragma once

#include "deploy/run_options.h"

namespace throng::deploy {

/// Makes the directory for a new run and stores its spec there, after which a controller can be
/// started on it. An earlier run is replaced only if the settings say so.
Path create_run_directory(const RunSettings& settings);

/// Removes the files of a run that never started, and the directory if nothing else is in it.
void discard_run_directory(const Path& directory);

/// The settings of a stored run, changed by the options and stored again.
RunSettings reopen_run_directory(const Path& directory, const GivenOptions& options);

}  // namespace throng::deploy
