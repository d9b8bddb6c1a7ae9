#include "agentlib/script/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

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

Value::Value() = default;
Value::Value(bool boolean) : data_(boolean) {}
// Adding zero turns -0.0 into +0.0.
Value::Value(double number) : data_(number + 0.0) {}
Value::Value(std::string text) : data_(std::move(text)) {}

Value Value::table() {
  Value empty;
  empty.data_ = Table();
  return empty;
}

Value Value::list(std::vector<Value> items) {
  Value all = table();
  for (std::size_t index = 0; index < items.size(); ++index) {
    all.set(index + 1, std::move(items[index]));
  }
  return all;
}

bool Value::is_integer() const {
  constexpr double exact_up_to = 0x1p53;
  return number() != nullptr && std::abs(*number()) <= exact_up_to &&
         std::floor(*number()) == *number();
}

const Value* Value::find(const Value& key) const {
  if (entries() == nullptr) return nullptr;
  const auto found = std::ranges::lower_bound(*entries(), key, {}, &Entry::key);
  return found != entries()->end() && found->key == key ? &found->value : nullptr;
}

Value* Value::find(const Value& key) {
  return const_cast<Value*>(std::as_const(*this).find(key));
}

void Value::set(const Value& key, Value value) {
  constexpr std::size_t initial_capacity = 8;
  auto& all = std::get<Table>(data_);
  if (all.empty() && key.text() != nullptr) all.reserve(initial_capacity);
  const auto at = std::ranges::lower_bound(all, key, {}, &Entry::key);
  if (at == all.end() || at->key != key) {
    if (!value.is_nil()) all.insert(at, {key, std::move(value)});
  } else if (value.is_nil()) {
    all.erase(at);
  } else {
    at->value = std::move(value);
  }
}

std::size_t Value::length() const {
  std::size_t count = 0;
  if (entries() == nullptr) return count;
  for (const Entry& entry : *entries()) {
    const double* key = entry.key.number();
    if (key != nullptr && *key == static_cast<double>(count + 1)) ++count;
  }
  return count;
}

std::string_view Value::type_name() const {
  constexpr std::array names{"nothing", "true or false", "a number", "a text", "a table"};
  return names.at(data_.index());
}

std::string Value::to_string() const {
  if (is_nil()) return "nothing";
  if (boolean() != nullptr) return *boolean() ? "true" : "false";
  if (is_integer()) return fmt::format("{:.0f}", *number());
  if (number() != nullptr) return fmt::format("{:.7g}", *number());
  if (text() != nullptr) return *text();
  const bool is_list = length() == entries()->size();
  std::vector<std::string> parts;
  for (const auto& [key, value] : *entries()) {
    parts.push_back(fmt::format("{0}{1}{2}{1}", is_list ? "" : key.to_string() + " = ",
                                value.text() != nullptr ? "\"" : "", value.to_string()));
  }
  return fmt::format("{}{}{}", is_list ? '[' : '{', fmt::join(parts, ", "), is_list ? ']' : '}');
}

std::size_t Value::byte_size() const {
  constexpr std::size_t base_size = 16;
  if (entries() == nullptr) return base_size + (text() != nullptr ? text()->size() : 0);
  std::size_t total = base_size;
  for (const auto& [key, value] : *entries()) {
    total += key.byte_size() + value.byte_size();
  }
  return total;
}

int Value::depth() const {
  if (entries() == nullptr) return 0;
  int below = 0;
  for (const Entry& entry : *entries()) {
    below = std::max(below, entry.value.depth());
  }
  return below + 1;
}

std::weak_ordering operator<=>(const Value& a, const Value& b) {
  if (a.data_.index() != b.data_.index()) return a.data_.index() <=> b.data_.index();
  if (a.boolean() != nullptr) return *a.boolean() <=> *b.boolean();
  if (a.number() != nullptr) return std::weak_order(*a.number(), *b.number());
  if (a.text() != nullptr) return *a.text() <=> *b.text();
  if (a.is_nil()) return std::weak_ordering::equivalent;
  return std::lexicographical_compare_three_way(
      a.entries()->begin(), a.entries()->end(), b.entries()->begin(), b.entries()->end(),
      [](const Value::Entry& one, const Value::Entry& other) {
        const std::weak_ordering by_key = one.key <=> other.key;
        return std::is_eq(by_key) ? one.value <=> other.value : by_key;
      });
}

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
