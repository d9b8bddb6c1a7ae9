// An object's fields (settings and variables), and the conditions and formulas that read them.
#pragma once

#include <array>
#include <optional>

#include "agentlib/script/value.h"
#include "base/geometry_3d.h"
#include "base/name_lookup.h"

namespace throng::smartobjects {

using script::Value;
using script::value_from_toml;

/// The field values of one object, in the order of its kind's fields.
using Values = std::vector<Value>;

struct Field {
  enum class Role : std::uint8_t {
    /// Written by the object's script.
    variable,
    /// Configured by the user. Scripts can only read a setting.
    setting,
    /// Written by the engine, as `occupied` is.
    sensed,
  };

  std::string name;
  Role role = Role::variable;
  Value initial;
  /// The range of a numeric setting.
  double min_value = -1e6;
  double max_value = 1e6;
  bool is_integer = false;
  /// If not empty, the only texts that the field can hold.
  std::vector<std::string> choices;

  /// Returns the value to store, with a choice spelt as listed. Throws InputError if it is invalid.
  Value validate(Value value) const;
};

using Fields = std::vector<Field>;

/// The indices of the two fields that every kind has.
inline constexpr std::uint32_t state_field = 0;
inline constexpr std::uint32_t occupied_field = 1;
/// A kind that joins floors has two more: the levels to serve, and the height from the lowest to
/// the highest. Both are fixed once the object is placed.
inline constexpr std::uint32_t floors_field = 2;
inline constexpr std::uint32_t rise_field = 3;

/// Holds if every tested field has one of the values listed for it, and so also with no tests.
struct Condition {
  std::vector<std::pair<std::uint32_t, Values>> tests;

  /// Accepts a state, a list of states, or a table that maps fields to a value or a list of values.
  /// Throws InputError.
  static Condition parse(const Value& description, const Fields& fields);

  bool holds(const Values& values) const;
  bool is_never_met() const {
    return std::ranges::any_of(tests, [](const auto& test) { return test.second.empty(); });
  }

  THRONG_FIELDS(tests);
};

/// A linear expression in an object's settings, such as `width / 2 + 0.3`.
struct Formula {
  float constant = 0;
  /// Each term is a field's index and its factor.
  std::vector<std::pair<std::uint32_t, float>> terms;

  /// Throws InputError.
  static Formula parse(std::string_view text, const Fields& fields);

  float evaluate(const Values& values) const;
};

/// A formula for each of the object's axes: forwards, left and up.
struct VectorFormula {
  std::array<Formula, 3> axes;

  Vector3 evaluate(const Values& values) const {
    return {axes[0].evaluate(values), axes[1].evaluate(values), axes[2].evaluate(values)};
  }
};

/// Parses `#rrggbb` or a colour's name into channels from 0 to 1. Throws InputError.
Vector3 parse_colour(std::string_view text);

}  // namespace throng::smartobjects
