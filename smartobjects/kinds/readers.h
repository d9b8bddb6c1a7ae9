// The parts of the reader of an object's file.
#pragma once

#include "base/toml/table.h"
#include "smartobjects/kinds/kind_files.h"

namespace throng::smartobjects {

/// What the readers of one file share.
struct Reading {
  Kind kind;
  Path folder;
  const FileLoader& load;

  /// Loads the file that a value names, and returns its path.
  std::string fetch(const TomlValue& value, FileRole role) const;
  Measure measure(const TomlValue& value) const;
  /// From that many numbers up to three.
  Measures measures(const TomlValue& value, std::size_t least) const;
  Measures measures(const TomlTable& table, std::string_view key, Measures usual = {}) const;
  Condition condition(const TomlTable& table, std::string_view key) const;

  /// The position of what a value names.
  static std::uint32_t index(const TomlValue& value, const auto& items, std::string_view sort) {
    const std::string name = value.text();
    return value.checked([&] { return require_index(items, name, sort); });
  }
  static std::string new_name(const TomlTable& table, const auto& others) {
    const TomlValue name = table.require("name");
    if (index_of(others, name.text())) name.refuse(fmt::format("\"{}\" is taken", name.text()));
    return name.text();
  }
};

/// Refuses the value if a field cannot have that name.
void require_free_name(const std::string& name, const TomlValue& value, const Fields& fields);

/// It adds fields and parts.
void read_building(const TomlValue& value, Kind& kind);
/// Parts, actions, commands and gestures.
void read_shape(const TomlTable& root, Reading& reading);
/// Ports and rules, after all else.
void read_wiring(const TomlTable& root, Reading& reading);

}  // namespace throng::smartobjects
