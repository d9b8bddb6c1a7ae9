// An object's settings and variables, and what a description can make depend on them.
#pragma once

#include <array>
#include <optional>

#include "agentlib/script/readings.h"
#include "base/names.h"
#include "base/space.h"

namespace throng::smartobjects {

using script::Value;
using script::value_in;

/// Those of one object, in the order of its kind's fields.
using Values = std::vector<Value>;

struct Field {
  enum class Role : std::uint8_t {
    /// Its script's.
    variable,
    /// Its user's. Scripts only read it.
    setting,
    /// The engine's.
    sensed,
  };

  std::string name;
  Role role = Role::variable;
  Value initial;
  /// For a number that is a setting.
  double least = -1e6;
  double most = 1e6;
  bool is_whole = false;
  /// Unless empty, the texts that it can be.
  std::vector<std::string> choices;

  /// The value as it is to be kept. Throws InputError if it will not do.
  Value admit(Value value) const;
};

using Fields = std::vector<Field>;

/// Every kind has these first.
inline constexpr std::uint32_t state_field = 0;
inline constexpr std::uint32_t occupied_field = 1;
/// One that joins floors has these next: the levels that it is to serve, and the height from the
/// lowest to the highest. Both are fixed once it is placed.
inline constexpr std::uint32_t floors_field = 2;
inline constexpr std::uint32_t rise_field = 3;

/// Each of some fields has one of some values. With no tests it always holds.
struct Condition {
  std::vector<std::pair<std::uint32_t, Values>> tests;

  /// From a state, a list of states, or a table of fields, each with a value or a list of values.
  /// Throws InputError.
  static Condition of(const Value& description, const Fields& fields);

  bool holds(const Values& values) const;
  bool is_never_met() const {
    return std::ranges::any_of(tests, [](const auto& test) { return test.second.empty(); });
  }

  static auto fields(auto& self) { return std::tie(self.tests); }
};

/// A number that may depend on settings, such as `width / 2 + 0.3`.
struct Measure {
  float constant = 0;
  /// A field and its factor.
  std::vector<std::pair<std::uint32_t, float>> terms;

  /// Throws InputError.
  static Measure parse(std::string_view text, const Fields& fields);

  float of(const Values& values) const;
};

/// Forwards, left and up.
struct Measures {
  std::array<Measure, 3> axes;

  Vector3 of(const Values& values) const {
    return {axes[0].of(values), axes[1].of(values), axes[2].of(values)};
  }
};

/// From `#rrggbb` or a plain colour's name, with each channel from 0 to 1. Throws InputError.
Vector3 parse_colour(std::string_view text);

}  // namespace throng::smartobjects
