// Checked conversions of values from files and scripts. Each function throws InputError.
#pragma once

#include "agentlib/script/value.h"
#include "base/time.h"

namespace throng::inline base {
class TomlValue;
}

namespace throng::script {

Value value_in(const TomlValue& toml);

/// `what` names the number in the error message.
float number_in(const Value& value, double least, double most, std::string_view what);

/// Converts a duration in seconds, which may be at most a year.
Tick ticks_of(const Value& seconds, std::string_view what);

}  // namespace throng::script
