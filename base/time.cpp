#include "base/time.h"

#include <array>
#include <charconv>
#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace throng::inline base {
namespace {

std::optional<double> seconds_per(std::string_view unit) {
  if (unit.size() > 2 && unit.ends_with('s')) unit.remove_suffix(1);
  if (unit == "s" || unit == "sec" || unit == "second") return 1;
  if (unit == "m" || unit == "min" || unit == "minute") return 60;
  if (unit == "h" || unit == "hr" || unit == "hour") return 3600;
  if (unit == "d" || unit == "day") return 86'400;
  return std::nullopt;
}

std::optional<double> seconds_in(std::string_view text) {
  if (const auto bare = parse_number(text)) return bare;
  double seconds = 0;
  while (!text.empty()) {
    const std::size_t unit_start = std::min(text.find_first_not_of("0123456789. "), text.size());
    const std::size_t unit_end =
        std::min(text.find_first_of("0123456789.", unit_start), text.size());
    const auto amount = parse_number(text.substr(0, unit_start));
    const auto unit = seconds_per(trim(text.substr(unit_start, unit_end - unit_start)));
    if (!amount || !unit) return std::nullopt;
    seconds += *amount * *unit;
    text.remove_prefix(unit_end);
  }
  return seconds;
}

}  // namespace

Tick parse_duration(std::string_view text, Tick min_ticks) {
  const auto seconds = seconds_in(fold(text));
  if (!seconds) throw InputError("\"{}\" is not a duration; write it like 90s, 10m or 8h", text);
  const double ticks = std::round(*seconds * ticks_per_second);
  if (ticks < min_ticks || ticks > max_run_ticks) {
    throw InputError("the duration \"{}\" must lie between {:g} s and 3650 days", text,
                     seconds_of(min_ticks));
  }
  return static_cast<Tick>(ticks);
}

std::optional<unsigned> parse_clock_seconds(std::string_view text, unsigned hour_limit) {
  const std::array limits{hour_limit, 60U, 60U};
  const auto parts = split(text, ':');
  if (parts.size() != 2 && parts.size() != 3) return std::nullopt;
  unsigned seconds = 0;
  for (std::size_t i = 0; i < limits.size(); ++i) {
    const std::string_view part = i < parts.size() ? parts[i] : "0";
    unsigned value = 0;
    const auto [end, error] = std::from_chars(part.begin(), part.end(), value);
    if (error != std::errc{} || end != part.end() || value >= limits[i]) return std::nullopt;
    seconds = seconds * 60 + value;
  }
  return seconds;
}

Tick parse_time_of_day(std::string_view text) {
  if (const auto seconds = parse_clock_seconds(trim(text), 24)) return *seconds * ticks_per_second;
  throw InputError("\"{}\" is not a time of day; write it like 08:00 or 17:30", text);
}

std::string format_time_of_day(Tick ticks) {
  const Tick seconds = ticks % ticks_per_day / ticks_per_second;
  return fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

}  // namespace throng::inline base
