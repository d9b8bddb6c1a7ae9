#include "city/import/osm/map/tag_values.h"

#include <algorithm>

#include "base/text.h"

namespace throng::city {
namespace {

std::size_t end_of_number(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789.,", text.starts_with('-') ? 1 : 0),
                  text.size());
}

}  // namespace

std::optional<float> number_in(std::string_view value) {
  constexpr double max_magnitude = 1e6;
  value = trim(value);
  if (value.starts_with('+') || value.starts_with('~')) value.remove_prefix(1);
  std::string digits(value.substr(0, end_of_number(value)));
  std::replace(digits.begin(), digits.end(), ',', '.');
  const auto number = parse_number(digits);
  if (!number || std::abs(*number) > max_magnitude) return std::nullopt;
  return static_cast<float>(*number);
}

std::optional<float> length_in(std::string_view value) {
  constexpr float foot = 0.3048F;
  constexpr float inch = foot / 12;
  const std::string text = fold(split(value, ';').front());
  const auto number = number_in(text);
  if (!number) return std::nullopt;
  const std::string_view unit = trim(std::string_view(text).substr(end_of_number(text)));
  if (unit.starts_with('\'') || unit.starts_with("ft") || unit.starts_with("fe") ||
      unit.starts_with("′")) {
    return *number * foot +
           number_in(unit.substr(std::min(unit.find_first_of("0123456789"), unit.size())))
                   .value_or(0) *
               inch;
  }
  if (unit.starts_with('"') || unit.starts_with("in")) return *number * inch;
  return *number * (unit == "cm" ? 0.01F : unit == "mm" ? 0.001F : unit == "km" ? 1000.0F : 1.0F);
}

}  // namespace throng::city
