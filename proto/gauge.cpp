#include "proto/gauge.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "proto/limits.h"

namespace throng::proto {
namespace {

std::vector<double> coordinates_in(std::string_view text) {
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
  std::vector<double> at = coordinates_in(points);
  if (is_line && at.size() != 4) throw InputError("a line needs two points, as in 0,0,0,5");
  if (!is_line && at.size() == 4) at = {at[0], at[1], at[2], at[1], at[2], at[3], at[0], at[3]};
  if (!is_line && (at.size() < 6 || at.size() % 2 != 0))
    throw InputError("an area needs two opposite corners, as in 0,0,10,5, or three points or more");
  Gauge gauge;
  gauge.set_name(to_valid_utf8(trim(name)));
  gauge.mutable_points()->Add(at.begin(), at.end());
  check_gauge(gauge);
  return gauge;
}

void check_gauge(const Gauge& gauge) {
  constexpr double least_size = 0.01;
  const auto& at = gauge.points();
  if (trim(gauge.name()).empty() || gauge.name().size() > longest_key)
    throw InputError("a gauge needs a name of at most {} bytes", longest_key);
  if (at.size() < 4 || at.size() % 2 != 0 ||
      std::cmp_greater(at.size() / 2, most_corners_of_a_gauge))
    throw InputError("a gauge has 2 to {} points", most_corners_of_a_gauge);
  double size = at.size() == 4 ? std::hypot(at[2] - at[0], at[3] - at[1]) : 0;
  for (int i = 2; i + 3 < at.size(); i += 2) {
    size += ((at[i] - at[0]) * (at[i + 3] - at[1]) - (at[i + 2] - at[0]) * (at[i + 1] - at[1])) / 2;
  }
  if (!(std::abs(size) >= least_size))
    throw InputError("gauge \"{}\" has no {}", gauge.name(), at.size() == 4 ? "length" : "area");
}

}  // namespace throng::proto
