#include "agentlib/script/conversions.h"

#include <cmath>

#include "base/toml/table.h"

namespace throng::script {
namespace {

Value nested_value_from_toml(const TomlValue& toml, int depth) {
  if (depth > Value::max_depth) toml.fail("is nested too deeply");
  if (toml.is_flag()) return toml.flag();
  if (toml.is_number()) return toml.number(-1e15, 1e15);
  if (!toml.is_list() && !toml.is_table()) return toml.exact_text();
  Value table = Value::table();
  if (toml.is_list()) {
    for (const TomlValue& item : toml.list()) {
      table.set(table.entries()->size() + 1, nested_value_from_toml(item, depth + 1));
    }
  } else {
    for (const auto& [key, item] : toml.entries()) {
      table.set(key, nested_value_from_toml(item, depth + 1));
    }
  }
  return table;
}

}  // namespace

Value value_from_toml(const TomlValue& toml) {
  Value value = nested_value_from_toml(toml, 1);
  if (value.byte_size() > Value::max_bytes)
    toml.fail(fmt::format("a value can take at most {} KiB", Value::max_bytes >> 10));
  return value;
}

float checked_number(const Value& value, double min_value, double max_value,
                     std::string_view what) {
  const double* number = value.number();
  if (number == nullptr || *number < min_value || *number > max_value)
    throw InputError("{} must be a number from {:.10g} to {:.10g}, not {}", what, min_value,
                     max_value, value.to_string());
  return static_cast<float>(*number);
}

Tick checked_ticks(const Value& seconds, std::string_view what) {
  checked_number(seconds, 0, seconds_of(365 * ticks_per_day), what);
  return static_cast<Tick>(std::llround(*seconds.number() * ticks_per_second));
}

}  // namespace throng::script
