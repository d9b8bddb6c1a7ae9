#pragma once

#include <chrono>
#include <optional>
#include <set>

#include "city/import/gtfs/feed.h"

namespace throng::city {

using Date = std::chrono::sys_days;

/// Parses `2022-02-22` or `20220222`. Throws InputError.
Date parse_date(std::string_view text);
std::string format_date(Date date);

/// The days on which a trip runs.
struct ServiceDays {
  Date first = Date::max();
  Date last = Date::min();
  /// One bit per weekday, with Sunday in the lowest bit.
  std::uint8_t weekdays = 0;
  /// Whether the service runs on particular dates. These entries override `weekdays`.
  std::map<Date, bool> exceptions;

  bool includes(Date date) const;
};

/// Returns the calendars by `service_id`. Throws InputError.
std::map<std::string, ServiceDays, std::less<>> read_calendars(const Feed& feed);

/// Returns the days on which any of the services runs, within each calendar's first ten years.
std::set<Date> days_of(const std::set<const ServiceDays*>& services);

/// Gives text like `2022-02-21 to 2022-02-25 and 2022-02-28`, with up to four spans around `near`.
std::string describe_days(const std::set<Date>& days, Date near);

}  // namespace throng::city
