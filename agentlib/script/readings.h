// Values from files and from scripts, checked. Each function throws InputError.
#pragma once

#include "agentlib/script/value.h"
#include "base/time.h"

namespace throng::inline base {
class TomlValue;
}

namespace throng::script {

Value value_in(const TomlValue& toml);

/// `what` says what the number is for.
float number_in(const Value& value, double least, double most, std::string_view what);

/// From seconds, of which there can be a year's worth.
Tick ticks_of(const Value& seconds, std::string_view what);

}  // namespace throng::script
