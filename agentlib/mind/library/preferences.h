#pragma once

#include "agentlib/core/voting.h"
#include "agentlib/script/value.h"

namespace throng::mind {

/// Parses a table with any of `speed`, `turn` and `look`, from a behaviour's file or its script.
/// Throws InputError.
agentlib::Preferences preferences_in(const script::Value& table);

}  // namespace throng::mind
