#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/time.h"

namespace throng::city {

using Date = std::chrono::sys_days;

/// The date of a run that has neither a date nor a timetable: an ordinary Wednesday in spring.
inline constexpr Date default_date = std::chrono::year(2025) / std::chrono::May / 14;

/// Parses `2022-02-22` or `20220222`. Throws InputError.
Date parse_date(std::string_view text);
std::string format_date(Date date);
/// Gives text like `Tuesday 2022-02-22`.
std::string describe_date(Date date);

/// Relates a run's ticks to local dates and times. Every day has 24 hours. Services get theirs from
/// `calendar_of` in city/spec/run_calendar.h.
struct Calendar {
  static constexpr double default_latitude = 46;

  Date first_day = default_date;
  /// The time of day at tick 0, in ticks since midnight.
  Tick start = 0;
  double latitude = default_latitude;

  Date date(Tick tick) const {
    return first_day + std::chrono::days((std::int64_t{start} + tick) / ticks_per_day);
  }
  std::chrono::weekday weekday(Tick tick) const { return std::chrono::weekday(date(tick)); }
  Tick time_of_day(Tick tick) const { return (start + tick % ticks_per_day) % ticks_per_day; }
  /// The tick of the midnight that begins a day. It is negative if that is before the run starts.
  std::int64_t midnight(Date day) const {
    return std::int64_t{(day - first_day).count()} * ticks_per_day - start;
  }
  /// The minutes from noon until the sun has sunk to `altitude` degrees, from 0 to 720.
  int minutes_until_sun_at(double altitude, Date day) const;
};

}  // namespace throng::city
