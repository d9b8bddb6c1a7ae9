// The functions that read the sections of an object file.
#pragma once

#include "base/toml/table.h"
#include "smartobjects/kinds/kind_files.h"

namespace throng::smartobjects {

/// The state and helpers that the readers of one object file share.
struct ReadContext {
  Kind kind;
  Path folder;
  const FileLoader& load;

  /// Loads the file that `value` names, and returns its path.
  std::string load_file(const TomlValue& value, FileRole role) const {
    const Path path = (folder / value.text()).lexically_normal();
    value.with_location([&] { load(path, role); });
    return path.string();
  }

  Formula formula(const TomlValue& value) const {
    const std::string text = value.as_text();
    return value.with_location([&] { return Formula::parse(text, kind.fields); });
  }

  /// Reads a list of `min_count` to three formulas.
  VectorFormula vector_formula(const TomlValue& value, std::size_t min_count) const {
    const std::vector<TomlValue> numbers = value.tables();
    if (numbers.size() < min_count || numbers.size() > 3)
      value.fail(min_count == 3 ? "must be [x, y, z]" : "must be [x, y] or [x, y, z]");
    VectorFormula result;
    for (std::size_t axis = 0; axis < numbers.size(); ++axis) {
      result.axes.at(axis) = formula(numbers[axis]);
    }
    return result;
  }

  VectorFormula vector_formula(const TomlTable& table, std::string_view key,
                               VectorFormula fallback = {}) const {
    const auto value = table.find(key);
    return value ? vector_formula(*value, 2) : std::move(fallback);
  }

  Condition condition(const TomlTable& table, std::string_view key) const {
    const auto value = table.find(key);
    if (!value) return {};
    const Value description = value_from_toml(*value);
    return value->with_location([&] { return Condition::parse(description, kind.fields); });
  }
};

/// Returns the index of the item that `value` names. `what` is the items' name in an error.
std::uint32_t index_named(const TomlValue& value, const auto& items, std::string_view what) {
  const std::string name = value.text();
  return value.with_location([&] { return require_index(items, name, what); });
}

std::string unique_name(const TomlTable& table, const auto& others) {
  const TomlValue name = table.require("name");
  if (index_of(others, name.text())) name.fail(fmt::format("\"{}\" is taken", name.text()));
  return name.text();
}

std::optional<Vector3> colour_at(const TomlTable& table);
/// Throws InputError at `value` if a field, or a property or method of `self`, has that name.
void require_free_name(const std::string& name, const TomlValue& value, const Fields& fields);

/// Also adds the building's fields and parts to `kind`.
void read_building(const TomlValue& value, Kind& kind);
/// Reads parts, actions, commands and gestures.
void read_shape(const TomlTable& root, ReadContext& context);
/// Reads ports and rules. Call it last, since rules refer to fields, parts and commands.
void read_wiring(const TomlTable& root, ReadContext& context);

}  // namespace throng::smartobjects
