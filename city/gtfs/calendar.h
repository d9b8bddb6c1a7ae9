#pragma once

#include <chrono>
#include <optional>
#include <set>

#include "city/gtfs/feed.h"

namespace throng::city {

using Date = std::chrono::sys_days;

/// Reads `2022-02-22` or `20220222`. Throws InputError.
Date parse_date(std::string_view text);
std::string format_date(Date date);

/// The days on which a trip runs.
struct ServiceDays {
  Date first = Date::max();
  Date last = Date::min();
  /// A bit each, from Sunday.
  std::uint8_t weekdays = 0;
  /// Whether it runs, whatever the week says.
  std::map<Date, bool> exceptions;

  bool includes(Date date) const;
};

/// By `service_id`. Throws InputError.
std::map<std::string, ServiceDays, std::less<>> read_calendars(const Feed& feed);

/// The days on which any of them runs. A calendar counts for its first ten years.
std::set<Date> days_of(const std::set<const ServiceDays*>& services);

/// Such as `2022-02-21 to 2022-02-25 and 2022-02-28`. Of many spans, it has those around `near`.
std::string describe_days(const std::set<Date>& days, Date near);

}  // namespace throng::city
