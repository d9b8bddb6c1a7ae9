// Release 0.1's `--overwrite` moved the earlier run into a folder `replaced-PID` until the new one
// had started, and a kill left it there.
#pragma once

#include <vector>

#include "base/files.h"

namespace throng::migration {

/// Returns the folders of that kind in a run directory.
std::vector<Path> stranded_runs(const Path& directory);

/// Moves such a run back, unless the one that replaced it has started. This can be repeated after a
/// kill. The caller must hold the directory's lock.
void restore_stranded_runs(const Path& directory);

}  // namespace throng::migration
