#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/time.h"

namespace throng::inline base {

/// Parses TOML, and tolerates a byte order mark and curly quotes.
toml::table parse_toml(std::string_view bytes, const Path& path);

/// A value in a TOML file. Errors in the value are reported with its file, line and key.
class TomlValue {
 public:
  TomlValue(const toml::node& node, std::string key) : node_(node), key_(std::move(key)) {}

  /// Returns the value's location as `file:line`.
  std::string source() const;
  [[noreturn]] void fail(std::string_view cause) const;

  /// Runs `read`, and adds the value's location to any InputError that it throws.
  auto with_location(auto&& read) const {
    try {
      return read();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  bool is_list() const { return node_.is_array(); }
  bool is_table() const { return node_.is_table(); }
  bool is_text() const { return node_.is_string(); }
  bool is_number() const { return node_.is_number(); }
  bool is_flag() const { return node_.is_boolean(); }
  std::string text() const;
  /// Unlike `text`, this keeps whitespace and accepts an empty string.
  std::string exact_text() const {
    return is_text() ? *node_.value_exact<std::string>() : as_text();
  }
  bool flag() const;
  /// Returns the index of the value in `words`. Throws InputError if it is not among them.
  std::size_t one_of(const std::vector<std::string_view>& words) const;
  /// Returns any scalar value as text, as it would be typed on a command line.
  std::string as_text() const;
  double number(double min_value, double max_value) const;
  std::vector<TomlValue> list() const;
  /// Returns the entries of a table whose keys the user chooses.
  std::vector<std::pair<std::string, TomlValue>> entries() const;
  /// Returns the tables of `[[key]]`, or the single table of `[key]`.
  std::vector<TomlValue> tables() const;

 private:
  friend class TomlTable;

  const toml::node& node_;
  std::string key_;
};

/// A table with a fixed set of keys. Matching ignores letter case, and treats `-` as `_`.
class TomlTable {
 public:
  /// Throws InputError for an unknown key, suggesting a similar one.
  TomlTable(const TomlValue& value, const std::vector<std::string_view>& known_keys);

  std::optional<TomlValue> find(std::string_view key) const;
  TomlValue require(std::string_view key) const;
  /// Returns the items of a list or of `[[key]]`, or a single value, or nothing for a missing key.
  std::vector<TomlValue> all(std::string_view key) const;

 private:
  TomlValue value_;
};

float number_at(const TomlTable& table, std::string_view key, double min_value, double max_value,
                float default_value);
bool flag_at(const TomlTable& table, std::string_view key);
/// Returns an empty string if the key is missing.
std::string text_at(const TomlTable& table, std::string_view key);
/// Parses a number of seconds or a duration such as `2m`. Zero is allowed.
Tick ticks_in(const TomlValue& value);
/// Returns ticks since midnight. `24:00` is accepted, and gives zero.
Tick time_of_day_in(const TomlValue& value);

}  // namespace throng::inline base
