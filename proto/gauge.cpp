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
  for (const std::string_view wrapper : {"geometrycollection", "multi"}) {
    while (plain.starts_with(wrapper)) {
      plain.erase(0, plain.find_first_not_of(" (", wrapper.size()));
    }
  }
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
  std::vector<double> xy = parse_coordinates(points);
  if (is_line && xy.size() != 4) throw InputError("a line needs two points, as in 0,0,0,5");
  if (!is_line && xy.size() == 4) xy = {xy[0], xy[1], xy[2], xy[1], xy[2], xy[3], xy[0], xy[3]};
  if (!is_line && (xy.size() < 6 || xy.size() % 2 != 0))
    throw InputError("an area needs two opposite corners, as in 0,0,10,5, or three points or more");
  Gauge gauge;
  gauge.set_name(to_valid_utf8(trim(name)));
  gauge.mutable_points()->Add(xy.begin(), xy.end());
  check_gauge(gauge);
  return gauge;
}

void check_gauge(const Gauge& gauge) {
  constexpr double min_size = 0.01;
  const auto& xy = gauge.points();
  if (trim(gauge.name()).empty() || gauge.name().size() > max_key_bytes)
    throw InputError("a gauge needs a name of at most {} bytes", max_key_bytes);
  if (xy.size() < 4 || xy.size() % 2 != 0 || std::cmp_greater(xy.size() / 2, max_gauge_points))
    throw InputError("a gauge has 2 to {} points", max_gauge_points);
  double size = xy.size() == 4 ? std::hypot(xy[2] - xy[0], xy[3] - xy[1]) : 0;
  for (int i = 2; i + 3 < xy.size(); i += 2) {
    size += ((xy[i] - xy[0]) * (xy[i + 3] - xy[1]) - (xy[i + 2] - xy[0]) * (xy[i + 1] - xy[1])) / 2;
  }
  if (!(std::abs(size) >= min_size))
    throw InputError("gauge \"{}\" has no {}", gauge.name(), xy.size() == 4 ? "length" : "area");
}

}  // namespace throng::proto
