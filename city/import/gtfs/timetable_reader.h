#pragma once

#include <optional>

#include "base/files.h"
#include "city/model/calendar.h"
#include "city/model/timetable.h"

namespace throng::city {

/// Reads the buses of a GTFS feed from `date` on, or else from the first date on which a bus runs.
/// Throws InputError if the feed is invalid, or if no bus runs on that date.
Timetable read_timetable(const Path& feed, std::optional<Date> date);

}  // namespace throng::city
