#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace throng::inline base {

/// Simulated time: a count of steps since the run began.
using Tick = std::uint32_t;

inline constexpr Tick ticks_per_second = 10;
inline constexpr float seconds_per_tick = 0.1F;
inline constexpr Tick ticks_per_day = 24 * 60 * 60 * ticks_per_second;
inline constexpr Tick max_run_ticks = 3650 * ticks_per_day;
inline constexpr Tick never = UINT32_MAX;

constexpr double seconds_of(Tick ticks) {
  return static_cast<double>(ticks) / ticks_per_second;
}

/// Parses `90s`, `10m`, `1h30m`, `1.5 hours` or a bare number of seconds. Throws InputError.
Tick parse_duration(std::string_view text, Tick min_ticks = 1);

/// Parses `H:MM` or `H:MM:SS` as seconds, if the hour is below `hour_limit`.
std::optional<unsigned> parse_clock_seconds(std::string_view text, unsigned hour_limit);

/// Parses `HH:MM` or `HH:MM:SS` as ticks since midnight. Throws InputError.
Tick parse_time_of_day(std::string_view text);

/// A time of day, or a time since the start of a run.
struct TimeSpec {
  Tick ticks = 0;
  bool is_time_of_day = false;

  /// `start` is the run's start in ticks since midnight. A time of day means its first occurrence.
  Tick tick_from(Tick start) const {
    return is_time_of_day ? (ticks + ticks_per_day - start) % ticks_per_day : ticks;
  }
};

/// Parses a time of day such as `08:15`, or a duration such as `90s`. Throws InputError.
inline TimeSpec parse_time_spec(std::string_view text) {
  const bool is_time_of_day = text.find(':') != std::string_view::npos;
  return {is_time_of_day ? parse_time_of_day(text) : parse_duration(text, 0), is_time_of_day};
}

/// Formats ticks since any midnight as `08:01:30`.
std::string format_time_of_day(Tick ticks);

}  // namespace throng::inline base
