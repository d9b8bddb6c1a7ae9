// A run's files name its endpoint, but a copy has them too, and a kill leaves them behind. Only
// locks show that a cluster is running in a directory.
#pragma once

#include "base/files.h"

namespace throng::proto {

/// A run holds a lock on its directory, which other machines do not see. This adds one on its spec,
/// which a shared file system does pass on. It lasts until the file is closed.
File lock_for_other_machines(const Path& directory, const Path& spec);

/// Whether a run holds either lock. It needs no right to write.
bool is_locked_by_a_run(const Path& directory);

}  // namespace throng::proto
