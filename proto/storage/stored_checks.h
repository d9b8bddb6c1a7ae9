// A stored message may have been changed by anybody, whatever its checksum says. These check what
// no service checks before it relies on it. All of them throw InputError.
#pragma once

#include "proto/files.pb.h"

namespace throng::proto {

/// Orders, object commands, changes and gauges are left to their receivers, which check them as
/// they check a client's.
void check_stored(const RunSpec& spec);
/// A command is left to its receiver.
void check_stored(const JournalEntry& entry);

}  // namespace throng::proto
