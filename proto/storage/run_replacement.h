// Replaces the run in a directory by another, so that a kill at any moment leaves one of them
// whole.
//
// The new run is set up in a hidden folder, and the earlier one is not touched. One rename of that
// folder then decides for the new run. The steps after it can be repeated, and whoever next opens
// the directory completes them.
#pragma once

#include "proto/storage/run_files.h"

namespace throng::proto {

/// Where a new run is set up. The caller must hold the directory's lock.
RunFiles staged_files(const Path& directory);
/// Returns the files of the staged run if there is one, or else those in the directory itself.
RunFiles current_files(const Path& directory);
/// Puts the staged run, if there is one, in the place of the earlier run.
void accept_staged_run(const Path& directory);

/// Completes or undoes a replacement that a kill interrupted. The caller need not hold the lock.
void settle_replacement(const Path& directory);

}  // namespace throng::proto
