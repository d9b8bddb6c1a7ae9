#include "city/import/osm/map/tag_values.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "base/text.h"
#include "city/model/road_graphs.h"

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
    const std::size_t inches_at = std::min(unit.find_first_of("0123456789"), unit.size());
    return *number * foot + number_in(unit.substr(inches_at)).value_or(0) * inch;
  }
  if (unit.starts_with('"') || unit.starts_with("in")) return *number * inch;
  return *number * (unit == "cm" ? 0.01F : unit == "mm" ? 0.001F : unit == "km" ? 1000.0F : 1.0F);
}

std::optional<Rgb> colour_in(std::string_view value) {
  static const std::map<std::string, Rgb> named{
      {"beige", 0xe3d5b8}, {"black", 0x37383b},  {"blue", 0x6f8fb3},  {"brown", 0x86614a},
      {"gray", 0x9a9a9a},  {"green", 0x6f9c82},  {"grey", 0x9a9a9a},  {"maroon", 0x7c3f38},
      {"pink", 0xe0b3ad},  {"orange", 0xdd9a5f}, {"red", 0xa8523f},   {"silver", 0xbfc2c4},
      {"tan", 0xcdb18a},   {"white", 0xeeebe4},  {"yellow", 0xe6cd84}};
  Rgb colour = 0;
  const char* end = value.data() + value.size();
  if (value.size() == 7 && value.starts_with('#') &&
      std::from_chars(value.data() + 1, end, colour, 16).ptr == end)
    return colour;
  const auto found = named.find(fold(value));
  return found == named.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::uint8_t> arrows_in(std::string_view lanes) {
  std::vector<std::uint8_t> arrows;
  for (const std::string_view lane : split(lanes, '|')) {
    std::uint8_t& painted = arrows.emplace_back();
    for (const std::string_view word : split(lane, ';')) {
      const bool turns = !word.starts_with("merge");
      if (turns && word.ends_with("left")) painted |= arrow::left;
      if (turns && word.ends_with("right")) painted |= arrow::right;
      if (word == "through" || word.starts_with("slight")) painted |= arrow::ahead;
    }
    if (painted == 0) painted = arrow::ahead;
  }
  return lanes.empty() ? std::vector<std::uint8_t>() : arrows;
}

Tick interval_in(std::string_view value) {
  constexpr double default_minutes = 20;
  const std::vector<std::string_view> parts = split(value, ':');
  double minutes = 0;
  double unit = parts.size() > 1 ? 60 : 1;
  for (const std::string_view part : parts) {
    minutes += parse_number(part).value_or(0) * std::exchange(unit, unit / 60);
  }
  return static_cast<Tick>((minutes >= 1 && minutes <= 24 * 60 ? minutes : default_minutes) * 60) *
         ticks_per_second;
}

}  // namespace throng::city
