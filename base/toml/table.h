#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/time.h"

namespace throng::inline base {

/// Parses TOML as people save it: with a byte order mark, in UTF-16, or with curly quotes.
toml::table parse_toml(std::string_view bytes, const Path& path);

/// A value in a TOML file. Whatever is wrong with it is reported with its file, line and key.
class TomlValue {
 public:
  TomlValue(const toml::node& node, std::string key) : node_(node), key_(std::move(key)) {}

  /// `file:line`.
  std::string source() const;
  [[noreturn]] void refuse(std::string_view cause) const;

  /// Runs `read`, and says where the value stands if that throws InputError.
  auto checked(auto&& read) const {
    try {
      return read();
    } catch (const InputError& error) {
      refuse(error.what());
    }
  }

  bool is_list() const { return node_.is_array(); }
  bool is_table() const { return node_.is_table(); }
  bool is_text() const { return node_.is_string(); }
  bool is_number() const { return node_.is_number(); }
  bool is_flag() const { return node_.is_boolean(); }
  std::string text() const;
  /// Also if it is blank.
  std::string exact_text() const {
    return is_text() ? *node_.value_exact<std::string>() : as_option();
  }
  bool flag() const;
  /// Which of the words it is.
  std::size_t one_of(const std::vector<std::string_view>& words) const;
  /// Any single value, as it would be typed on a command line.
  std::string as_option() const;
  double number(double least, double most) const;
  std::vector<TomlValue> list() const;
  /// The entries of a table whose keys are the user's own.
  std::vector<std::pair<std::string, TomlValue>> entries() const;
  /// The entries of `[[key]]`, or the one of `[key]`.
  std::vector<TomlValue> tables() const;

 private:
  friend class TomlTable;

  const toml::node& node_;
  std::string key_;
};

/// A table whose keys are known. They match in any letter case, and with `-` or `_`.
class TomlTable {
 public:
  /// Throws InputError for an unknown key, with the near match.
  TomlTable(const TomlValue& value, const std::vector<std::string_view>& known_keys);

  std::optional<TomlValue> find(std::string_view key) const;
  TomlValue require(std::string_view key) const;
  /// The entries of a list or of `[[key]]`, or its one value; none if it is not there.
  std::vector<TomlValue> all(std::string_view key) const;

 private:
  TomlValue value_;
};

float number_at(const TomlTable& table, std::string_view key, double least, double most,
                float usual);
bool flag_at(const TomlTable& table, std::string_view key);
/// Empty if it is not there.
std::string text_at(const TomlTable& table, std::string_view key);
/// From a number of seconds, or a time such as `2m`. It can be zero.
Tick ticks_in(const TomlValue& value);
/// Since midnight, which can be `24:00`.
Tick time_of_day_in(const TomlValue& value);

}  // namespace throng::inline base
