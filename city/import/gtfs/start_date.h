#pragma once

#include "city/import/gtfs/feed_trips.h"

namespace throng::city {

/// When a run takes place.
struct RunHours {
  /// Unset if the timetable is to choose it.
  std::optional<Date> date;
  /// In ticks since midnight.
  Tick start = 0;
  /// A run without an end, which has 0 here, counts until midnight.
  Tick duration = 0;
};

struct StartDate {
  Date date = default_date;
  /// Says that no trip calls on the map during the run, or is empty if one does.
  std::string warning;
};

/// Checks the given date, or else chooses the first with a full service during the run's hours.
/// Throws InputError if nothing runs on that date.
StartDate settle_start_date(const FeedTrips& all, const RunHours& hours);

}  // namespace throng::city
