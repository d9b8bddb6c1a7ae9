// Placing, removing, configuring and connecting objects, sending them messages, and revising kinds.
#pragma once

#include "proto/run.pb.h"
#include "smartobjects/kinds/kind_files.h"
#include "smartobjects/runtime/pending_objects.h"
#include "smartobjects/system/object_runtime.h"

namespace throng::smartobjects {

/// These two throw InputError if the command is invalid.
void check_command(const ObjectStore& store, const proto::ObjectCommand& command,
                   const PendingObjects& pending);
void apply_command(ObjectRuntime& runtime, const proto::ObjectCommand& command,
                   PendingObjects& pending);

/// Returns the message that makes CITY add the building.
proto::Building building_message(const ObjectStore& store, ObjectId id);

/// Throws InputError if a file is invalid, or changes what is fixed for an object that is placed.
void check_revision(const ObjectStore& store, const proto::ReviseKinds& revision);
/// An invalid revision changes nothing, and is reported in a `refused` event.
void apply_revision(ObjectRuntime& runtime, const proto::ReviseKinds& revision);

}  // namespace throng::smartobjects
