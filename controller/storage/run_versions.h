// Which version of Throng recorded which ticks of a run. The spec names the first version, and an
// entry in the journal names each later one.
#pragma once

#include "controller/storage/stored_run.h"

namespace throng::controller {

/// The last stretch of a run that another version recorded.
struct OtherVersion {
  std::string version;
  Tick until = 0;
};

std::optional<OtherVersion> other_version_of(const StoredRun& run);

/// Throws InputError if going on in place, up to `duration`, would rewrite what another version
/// recorded.
void require_no_rewrite(const StoredRun& run, Tick duration);

/// Notes in the journal that this version records the run from its checkpoint on.
void note_version(StoredRun& run);

}  // namespace throng::controller
