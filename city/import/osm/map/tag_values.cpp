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

/// Parses a number and one of the units, each of which is given with its factor.
std::optional<float> quantity_in(std::string_view value,
                                 std::initializer_list<std::pair<std::string_view, float>> units) {
  const std::string folded = fold(value);
  const std::string_view text = std::string_view(folded).substr(folded.starts_with('~') ? 1 : 0);
  const auto number = number_in(text);
  const auto* unit = std::ranges::find(units, trim(text.substr(end_of_number(text))),
                                       &std::pair<std::string_view, float>::first);
  return number && unit != units.end() ? std::optional(*number * unit->second) : std::nullopt;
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
  return quantity_in(text, {{"", 1},
                            {"m", 1},
                            {"meter", 1},
                            {"meters", 1},
                            {"metre", 1},
                            {"metres", 1},
                            {"м", 1},
                            {"cm", 0.01F},
                            {"mm", 0.001F},
                            {"km", 1000},
                            {"\"", inch},
                            {"in", inch},
                            {"inch", inch},
                            {"inches", inch}});
}

std::optional<float> weight_in(std::string_view value) {
  return quantity_in(value,
                     {{"", 1}, {"t", 1}, {"kg", 0.001F}, {"st", 0.907F}, {"lbs", 0.000454F}});
}

std::optional<float> speed_in(std::string_view value) {
  return quantity_in(
      value, {{"", 1}, {"km/h", 1}, {"kmh", 1}, {"kph", 1}, {"mph", 1.609F}, {"knots", 1.852F}});
}

std::vector<float> levels_in(std::string_view value) {
  std::vector<float> levels;
  for (const std::string_view item : split(value, ';')) {
    const std::string_view range = trim(item);
    const std::size_t dash = range.find('-', 1);
    const auto first = number_in(range.substr(0, dash));
    const auto last = dash == std::string_view::npos ? first : number_in(range.substr(dash + 1));
    if (!first || !last) return {};
    levels.insert(levels.end(), {*first, *last});
  }
  return levels;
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

std::optional<Tick> interval_in(std::string_view value) {
  const std::vector<std::string_view> parts = split(value, ':');
  double minutes = 0;
  double unit = parts.size() > 1 ? 60 : 1;
  for (const std::string_view part : parts) {
    minutes += parse_number(part).value_or(NAN) * std::exchange(unit, unit / 60);
  }
  if (!(minutes >= 1 && minutes <= 24 * 60)) return std::nullopt;
  return static_cast<Tick>(std::lround(minutes * 60)) * ticks_per_second;
}

}  // namespace throng::city
