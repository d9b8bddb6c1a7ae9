#pragma once

#include <chrono>
#include <optional>

#include "base/files.h"
#include "city/model/timetable.h"

namespace throng::city {

using Date = std::chrono::sys_days;

/// Parses `2022-02-22` or `20220222`. Throws InputError.
Date parse_date(std::string_view text);
std::string format_date(Date date);

/// Reads the buses of a GTFS feed from `date` on, or else from the first date on which a bus runs.
/// Throws InputError if the feed is invalid, or if no bus runs on that date.
Timetable read_timetable(const Path& feed, std::optional<Date> date);

}  // namespace throng::city
