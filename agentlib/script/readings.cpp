#include "agentlib/script/readings.h"

#include <cmath>

#include "base/toml/table.h"

namespace throng::script {
namespace {

Value value_within(const TomlValue& toml, int depth) {
  if (depth > Value::deepest) toml.refuse("is nested too deeply");
  if (toml.is_flag()) return toml.flag();
  if (toml.is_number()) return toml.number(-1e15, 1e15);
  if (!toml.is_list() && !toml.is_table()) return toml.exact_text();
  Value table = Value::table();
  if (toml.is_list()) {
    for (const TomlValue& item : toml.list()) {
      table.set(table.entries()->size() + 1, value_within(item, depth + 1));
    }
  } else {
    for (const auto& [key, item] : toml.entries()) {
      table.set(key, value_within(item, depth + 1));
    }
  }
  return table;
}

}  // namespace

Value value_in(const TomlValue& toml) {
  Value value = value_within(toml, 1);
  if (value.weight() > Value::heaviest)
    toml.refuse(fmt::format("a value can take at most {} KiB", Value::heaviest >> 10));
  return value;
}

float number_in(const Value& value, double least, double most, std::string_view what) {
  const double* number = value.number();
  if (number == nullptr || *number < least || *number > most)
    throw InputError("{} must be a number from {:.10g} to {:.10g}, not {}", what, least, most,
                     value.spelling());
  return static_cast<float>(*number);
}

Tick ticks_of(const Value& seconds, std::string_view what) {
  number_in(seconds, 0, seconds_of(365 * ticks_per_day), what);
  return static_cast<Tick>(std::llround(*seconds.number() * ticks_per_second));
}

}  // namespace throng::script
