#pragma once

#include "city/gtfs/calendar.h"
#include "city/model/timetable.h"

namespace throng::city {

/// The buses of a GTFS feed, from a date on, or else from the first on which any runs. Throws
/// InputError, also if none runs on that date.
Timetable read_timetable(const Path& feed, std::optional<Date> date);

}  // namespace throng::city
