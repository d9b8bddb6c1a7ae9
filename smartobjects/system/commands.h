// Placing, removing, configuring and connecting objects, and sending them messages.
#pragma once

#include "proto/run.pb.h"
#include "smartobjects/runtime/pending_objects.h"
#include "smartobjects/system/object_runtime.h"

namespace throng::smartobjects {

/// These two throw InputError if the command is invalid.
void check_command(const ObjectStore& store, const proto::ObjectCommand& command,
                   const PendingObjects& pending);
void apply_command(ObjectRuntime& runtime, const proto::ObjectCommand& command,
                   PendingObjects& pending);

proto::Building building_message(const ObjectStore& store, ObjectId id);

}  // namespace throng::smartobjects
