#include "proto/gauge.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "proto/limits.h"

namespace throng::proto {
namespace {

std::vector<double> parse_coordinates(std::string_view text) {
  std::string plain = fold(text);
  if (plain.starts_with("linestring") || plain.starts_with("polygon"))
    plain.erase(0, plain.find('('));
  if (plain.find('(', plain.find(')')) != std::string::npos)
    throw InputError("a gauge has one outline, and no holes");
  std::ranges::replace_if(plain, [](char c) { return c == '(' || c == ')' || c == ','; }, ' ');
  std::vector<double> numbers;
  for (const std::string_view word : split(plain, ' ')) {
    if (word.empty()) continue;
    const std::optional<double> number = parse_number(word);
    if (!number) throw InputError("\"{}\" is not a number", word);
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace

Gauge parse_gauge(std::string_view name, std::string_view points, bool is_line) {
  std::vector<double> coordinates = parse_coordinates(points);
  if (is_line && coordinates.size() != 4)
    throw InputError("a line needs two points, as in 0,0,0,5");
  if (!is_line && coordinates.size() == 4)
    coordinates = {coordinates[0], coordinates[1], coordinates[2], coordinates[1],
                   coordinates[2], coordinates[3], coordinates[0], coordinates[3]};
  if (!is_line && (coordinates.size() < 6 || coordinates.size() % 2 != 0))
    throw InputError("an area needs two opposite corners, as in 0,0,10,5, or three points or more");
  Gauge gauge;
  gauge.set_name(to_valid_utf8(trim(name)));
  gauge.mutable_points()->Add(coordinates.begin(), coordinates.end());
  check_gauge(gauge);
  return gauge;
}

void check_gauge(const Gauge& gauge) {
  constexpr double min_size = 0.01;
  const auto& coordinates = gauge.points();
  if (trim(gauge.name()).empty() || gauge.name().size() > max_key_bytes)
    throw InputError("a gauge needs a name of at most {} bytes", max_key_bytes);
  if (coordinates.size() < 4 || coordinates.size() % 2 != 0 ||
      std::cmp_greater(coordinates.size() / 2, max_gauge_points))
    throw InputError("a gauge has 2 to {} points", max_gauge_points);
  double size = coordinates.size() == 4
                    ? std::hypot(coordinates[2] - coordinates[0], coordinates[3] - coordinates[1])
                    : 0;
  for (int i = 2; i + 3 < coordinates.size(); i += 2) {
    size += ((coordinates[i] - coordinates[0]) * (coordinates[i + 3] - coordinates[1]) -
             (coordinates[i + 2] - coordinates[0]) * (coordinates[i + 1] - coordinates[1])) /
            2;
  }
  if (!(std::abs(size) >= min_size))
    throw InputError("gauge \"{}\" has no {}", gauge.name(),
                     coordinates.size() == 4 ? "length" : "area");
}

}  // namespace throng::proto
