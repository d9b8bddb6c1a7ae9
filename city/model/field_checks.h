#pragma once

// Checks of stored city data, whose errors name the field, as in `roads.links[12].speed`.

#include <string>
#include <string_view>
#include <type_traits>

#include "base/archive.h"
#include "base/error.h"
#include "city/model/city.h"

namespace throng::city {

/// No stored coordinate, height or length exceeds this. Ground and scenery can reach a little
/// beyond `max_coordinate`, because streets have a width and a map has a margin.
inline constexpr float max_stored_metres = max_coordinate + 1000;

/// What the checks throw. Each enclosing check puts its part in front of the path.
class FieldFault : public InputError {
 public:
  using InputError::InputError;

  void prepend(std::string_view part);
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

[[noreturn, gnu::cold]] void throw_field_fault(std::string_view cause);

inline void expect(bool holds, std::string_view otherwise) {
  if (!holds) throw_field_fault(otherwise);
}
void expect_between(std::string_view field, double value, double low, double high);

/// Runs the checks. Turns a fault into an InputError that says `context: path: cause`.
void report_faults(std::string_view context, auto&& checks) {
  try {
    checks();
  } catch (const FieldFault& fault) {
    throw InputError("{}: {}{}{}", context, fault.path(), fault.path().empty() ? "" : ": ",
                     fault.what());
  }
}

void check_part(std::string_view name, auto&& checks) {
  try {
    checks();
  } catch (FieldFault& fault) {
    fault.prepend(name);
    throw;
  }
}

void check_each(std::string_view name, auto& items, auto&& check) {
  std::size_t index = 0;
  try {
    for (auto& item : items) {
      check(item);
      ++index;
    }
  } catch (FieldFault& fault) {
    fault.prepend(fmt::format("{}[{}]", name, index));
    throw;
  }
}

void check_text(const std::string& text);
void check_shape(const Shape& shape);
/// Returns one of the names in a type's `field_names`.
std::string_view field_name(std::string_view names, std::size_t index);

/// Checks what needs no other field, however deeply it is nested: numbers are finite, lengths are
/// in range, text is UTF-8, and rings have three corners. A new field is covered as soon as it is
/// stored. Unknown enum values are refused earlier, by the SectionReader.
template <class T>
void check_fields(const T& value) {
  if constexpr (std::is_same_v<T, float>) {
    if (!(std::abs(value) <= max_stored_metres))
      expect_between("", value, -max_stored_metres, max_stored_metres);
  } else if constexpr (std::is_same_v<T, double>) {
    expect(std::isfinite(value), "is not a finite number");
  } else if constexpr (std::is_same_v<T, std::string>) {
    check_text(value);
  } else if constexpr (std::is_same_v<T, Shape>) {
    check_shape(value);
  } else if constexpr (std::is_same_v<T, TileMesh> || Scalar<T>) {
    // A mesh holds bytes rather than text, and has its own check.
  } else if constexpr (Record<T>) {
    std::size_t index = 0;
    try {
      std::apply([&](const auto&... fields) { ((check_fields(fields), ++index), ...); },
                 T::fields(value));
    } catch (FieldFault& fault) {
      fault.prepend(field_name(T::field_names, index));
      throw;
    }
  } else if constexpr (Wrapper<T>) {
    check_fields(T::wrapped(value));
  } else if constexpr (TupleLike<T>) {
    std::apply([](const auto&... parts) { (check_fields(parts), ...); }, value);
  } else if constexpr (Optional<T>) {
    if (value) check_fields(*value);
  } else {
    check_each("", value, [](const auto& item) { check_fields(item); });
  }
}

}  // namespace throng::city
