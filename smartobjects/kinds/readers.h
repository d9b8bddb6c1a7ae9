// The functions that read the sections of an object file.
#pragma once

#include "base/toml/table.h"
#include "smartobjects/kinds/kind_files.h"

namespace throng::smartobjects {

/// The state and helpers that the readers of one object file share.
struct Reading {
  Kind kind;
  Path folder;
  const FileLoader& load;

  /// Loads the file that `value` names, and returns its path.
  std::string fetch(const TomlValue& value, FileRole role) const;
  Measure measure(const TomlValue& value) const;
  /// Reads a list of `least` to three formulas.
  Measures measures(const TomlValue& value, std::size_t least) const;
  Measures measures(const TomlTable& table, std::string_view key, Measures usual = {}) const;
  Condition condition(const TomlTable& table, std::string_view key) const;

  /// Returns the index of the item that `value` names. `what` is the items' name in an error.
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

/// Throws InputError at `value` if a field, or a property or method of `self`, has that name.
void require_free_name(const std::string& name, const TomlValue& value, const Fields& fields);

/// Also adds the building's fields and parts to `kind`.
void read_building(const TomlValue& value, Kind& kind);
/// Reads parts, actions, commands and gestures.
void read_shape(const TomlTable& root, Reading& reading);
/// Reads ports and rules. Call it last, since rules refer to fields, parts and commands.
void read_wiring(const TomlTable& root, Reading& reading);

}  // namespace throng::smartobjects
