#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/fields.h"
#include "base/time.h"

namespace throng::inline base {
class TomlValue;
}

namespace throng::script {

/// Plain data that scripts store and exchange: nil, a boolean, a number, a string or a table.
class Value {
 public:
  struct Entry;
  /// The entries are sorted by key, and no value is nil.
  using Table = std::vector<Entry>;

  /// The limits on `byte_size` and on the nesting of tables.
  static constexpr std::size_t max_bytes = 64 << 10;
  static constexpr int max_depth = 8;

  Value();
  Value(bool boolean);
  Value(double number);
  template <std::integral Integer>
  Value(Integer number);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);

  static Value table();
  /// A table with the keys 1, 2 and so on.
  static Value list(std::vector<Value> items);

  bool is_nil() const { return data_.index() == 0; }
  /// As in Lua, everything but nil and false is true.
  bool is_true() const { return boolean() != nullptr ? *boolean() : !is_nil(); }
  bool is_integer() const;

  // Each of these returns null if the value has another type.
  const bool* boolean() const { return std::get_if<bool>(&data_); }
  const double* number() const { return std::get_if<double>(&data_); }
  const std::string* text() const { return std::get_if<std::string>(&data_); }
  const Table* entries() const { return std::get_if<Table>(&data_); }

  /// Returns null unless this value is a table with that key.
  const Value* find(const Value& key) const;
  Value* find(const Value& key);
  /// This value must be a table. Setting nil removes the key.
  void set(const Value& key, Value value);
  /// The number of consecutive integer keys from 1.
  std::size_t length() const;

  /// `nothing`, `true or false`, `a number`, `a text` or `a table`.
  std::string_view type_name() const;
  /// Formats the value for people to read. Strings are quoted only inside a table.
  std::string to_string() const;
  /// An estimate of the memory that the value takes.
  std::size_t byte_size() const;
  int depth() const;

  /// Orders by type (nil, boolean, number, string, table), and then by value.
  friend std::weak_ordering operator<=>(const Value& a, const Value& b);
  friend bool operator==(const Value& a, const Value& b) { return std::is_eq(a <=> b); }

  THRONG_FIELDS(data_);

 private:
  std::variant<std::monostate, bool, double, std::string, Table> data_;
};

struct Value::Entry {
  Value key;
  Value value;

  THRONG_FIELDS(key, value);
};

// These definitions follow Entry, because the destructor needs its complete type.

template <std::integral Integer>
Value::Value(Integer number) : Value(static_cast<double>(number)) {}
inline Value::Value(std::string_view text) : Value(std::string(text)) {}
inline Value::Value(const char* text) : Value(std::string(text)) {}

// Checked conversions of values from files and scripts. Each function throws InputError.

Value value_from_toml(const TomlValue& toml);
/// `what` names the number in the error message.
float checked_number(const Value& value, double min_value, double max_value, std::string_view what);
/// Converts a duration in seconds, which may be at most a year.
Tick checked_ticks(const Value& seconds, std::string_view what);

}  // namespace throng::script
