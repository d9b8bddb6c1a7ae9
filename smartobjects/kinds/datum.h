// Values in messages.
#pragma once

#include "agentlib/script/value.h"
#include "proto/objects.pb.h"

namespace throng::smartobjects {

void to_wire(const script::Value& value, proto::Datum& wire);

/// Throws InputError for one that a script could not keep.
script::Value from_wire(const proto::Datum& wire);

}  // namespace throng::smartobjects
