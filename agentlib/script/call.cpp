#include "agentlib/script/call.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"

namespace throng::script {

const Value& Call::argument(std::size_t index) const {
  static const Value nil;
  return index < arguments.size() ? arguments[index] : nil;
}

std::string Call::describe_argument(std::size_t index) const {
  return fmt::format("argument {} of {}", index + 1, name);
}

float Call::number(std::size_t index, double min_value, double max_value) const {
  const double* given = argument(index).number();
  if (given != nullptr && *given >= min_value && *given <= max_value)
    return static_cast<float>(*given);
  return checked_number(argument(index), min_value, max_value, describe_argument(index));
}

const std::string& Call::text(std::size_t index) const {
  if (argument(index).text() == nullptr)
    throw InputError("{} must be a text, not {}", describe_argument(index),
                     argument(index).to_string());
  return *argument(index).text();
}

Tick Call::ticks(std::size_t index) const {
  return checked_ticks(argument(index), describe_argument(index));
}

std::string Call::format_arguments() const {
  std::string line;
  for (const Value& value : arguments) {
    line += (line.empty() ? "" : " ") + value.to_string();
  }
  return line;
}

Value Call::read_from(const Value& whole) const {
  const Value* value = &whole;
  for (const Value& key : arguments) {
    if (value != nullptr) value = value->find(key);
  }
  if (value == nullptr) return kind == Kind::length ? Value(0) : Value();
  if (kind == Kind::length) return value->length();
  return kind == Kind::get && value->entries() != nullptr ? Value::table() : *value;
}

Value Call::written_into(const Value& whole) const {
  const std::span<const Value> keys = arguments.first(arguments.size() - 1);
  Value changed = keys.empty() ? arguments.back() : whole;
  if (!keys.empty()) {
    Value* table = &changed;
    for (const Value& key : keys.first(keys.size() - 1)) {
      if (table != nullptr) table = table->find(key);
    }
    if (table == nullptr || table->entries() == nullptr)
      throw InputError("that table is no longer in {}", name);
    table->set(keys.back(), arguments.back());
  }
  if (changed.byte_size() > Value::max_bytes || changed.depth() > Value::max_depth)
    throw InputError("{} can take at most {} KiB, and be {} tables deep", name,
                     Value::max_bytes >> 10, Value::max_depth);
  return changed;
}

void check_event_not_reserved(std::string_view type) {
  constexpr auto reserved_types = std::to_array<std::string_view>(
      {"arrived", "began",      "cleared",   "closed",  "concern", "consumed",  "dropped",
       "ended",   "error",      "failed",    "fired",   "killed",  "launched",  "loaded",
       "loop",    "obstructed", "overruled", "passed",  "phoned",  "placed",    "printed",
       "removed", "reopened",   "rule",      "sounded", "started", "stuck",     "tagged",
       "told",    "traded",     "untagged",  "used",    "called",  "cancelled", "missed",
       "refused", "revised",    "unrouted"});
  if (std::ranges::count(reserved_types, type) > 0)
    throw InputError("only the engine reports \"{}\"; choose another word", type);
}

std::string truncate_speech(std::string_view speech) {
  constexpr std::size_t max_length = 200;
  return std::string(speech.substr(0, valid_utf8_length(speech.substr(0, max_length))));
}

}  // namespace throng::script
