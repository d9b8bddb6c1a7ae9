#pragma once

#include "smartobjects/runtime/wiring.h"

namespace throng::smartobjects {

/// Executes one action of the rule that an object is firing. Returns its duration. Throws
/// InputError.
Tick perform_action(const WiringAction& action, ObjectId id, ObjectStore& store, Wiring& wiring,
                    Wiring::Outcome& outcome);

}  // namespace throng::smartobjects
