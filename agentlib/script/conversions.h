// Checked conversions of values from files and scripts. Each function throws InputError.
#pragma once

#include "agentlib/script/value.h"
#include "base/time.h"

namespace throng::inline base {
class TomlValue;
}

namespace throng::script {

Value value_from_toml(const TomlValue& toml);

/// `what` names the number in the error message.
float checked_number(const Value& value, double min_value, double max_value, std::string_view what);

/// Converts a duration in seconds, which may be at most a year.
Tick checked_ticks(const Value& seconds, std::string_view what);

}  // namespace throng::script
