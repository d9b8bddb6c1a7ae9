// Converts between script values and proto::Datum.
#pragma once

#include "agentlib/script/value.h"
#include "proto/objects.pb.h"

namespace throng::smartobjects {

void to_wire(const script::Value& value, proto::Datum& wire);

/// Throws InputError if the datum is malformed, or too large or deep for a script value.
script::Value from_wire(const proto::Datum& wire);

}  // namespace throng::smartobjects
