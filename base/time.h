#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace throng::inline base {

/// Simulated time: a count of steps since the run began.
using Tick = std::uint32_t;

inline constexpr Tick ticks_per_second = 10;
inline constexpr float seconds_per_tick = 0.1F;
inline constexpr Tick ticks_per_day = 24 * 60 * 60 * ticks_per_second;
inline constexpr Tick longest_run = 3650 * ticks_per_day;
inline constexpr Tick never = UINT32_MAX;

constexpr double seconds_of(Tick ticks) {
  return static_cast<double>(ticks) / ticks_per_second;
}

/// Reads `90s`, `10m`, `1h30m`, `1.5 hours` or a bare number of seconds. Throws InputError.
Tick parse_duration(std::string_view text, Tick least = 1);

/// Reads `HH:MM` or `HH:MM:SS` as ticks since midnight. Throws InputError.
Tick parse_time_of_day(std::string_view text);

/// `08:01:30`, for ticks since any midnight.
std::string format_time_of_day(Tick ticks);

}  // namespace throng::inline base
