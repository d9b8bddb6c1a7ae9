// Migrates existing objects when their kinds are edited during a run.
#pragma once

#include "smartobjects/kinds/kind_files.h"
#include "smartobjects/system/object_runtime.h"

namespace throng::smartobjects {

/// Throws InputError if a file is invalid, or changes what is fixed for an object that is placed.
void check_revision(const ObjectStore& store, const proto::ReviseKinds& revision);
/// An invalid revision changes nothing, and is reported in a `refused` event.
void apply_revision(ObjectRuntime& runtime, const proto::ReviseKinds& revision);

}  // namespace throng::smartobjects
