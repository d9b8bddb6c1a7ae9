#pragma once

#include "city/import/gtfs/start_date.h"

namespace throng::city {

struct DatedTimetable {
  StartDate start;
  Timetable timetable;
};

/// Reads the part of a GTFS feed that serves an area, or without one the whole feed but its shapes.
/// Throws InputError if the feed is invalid, or if nothing runs there on the date.
DatedTimetable read_timetable(const Path& path, const ServiceArea* area, const RunHours& hours);

}  // namespace throng::city
