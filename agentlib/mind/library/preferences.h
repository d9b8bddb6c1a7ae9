#pragma once

#include "agentlib/script/value.h"
#include "agentlib/voting.h"

namespace throng::mind {

/// From a table with any of `speed`, `turn` and `look`, as a behaviour's file or its script gives
/// it. Throws InputError.
agentlib::Preferences preferences_in(const script::Value& table);

}  // namespace throng::mind
