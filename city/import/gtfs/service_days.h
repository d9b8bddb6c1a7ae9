#pragma once

#include <set>

#include "city/import/gtfs/feed.h"
#include "city/model/calendar.h"

namespace throng::city {

/// The days on which a trip runs.
struct ServiceDays {
  Date first = Date::max();
  Date last = Date::min();
  /// One bit per weekday, with Sunday in the lowest bit.
  std::uint8_t weekdays = 0;
  /// Whether the service runs on particular dates. These entries override `weekdays`.
  std::map<Date, bool> exceptions;

  bool includes(Date date) const;
  /// The days in no particular order, and of the weekly ones only the first ten years.
  std::vector<Date> dates() const;
};

/// Returns the calendars by `service_id`.
std::map<std::string, ServiceDays> read_calendars(const Feed& feed);

/// Gives text like `2022-02-21 to 2022-02-25 and 2022-02-28`, with up to four spans around `near`.
std::string describe_days(const std::set<Date>& days_run, Date near);

}  // namespace throng::city
