// Code that is shared by the pages about several runs.
#pragma once

#include "city/model/city.h"
#include "clients/report/html.h"
#include "clients/report/metrics.h"

namespace throng::report {

/// A table whose first row is its header.
using TextTable = std::vector<std::vector<std::string>>;

Html as_html(const TextTable& cells);
/// Formats the table for a terminal.
std::string as_text(const TextTable& cells);

std::string title_of(const Path& directory);
/// Describes the runs' duration, start time and seeds.
std::string describe(const Runs& runs);
/// Returns a suffix such as ` (in 3 of 5)` if only some of the runs have the metric.
std::string coverage_suffix(const Metric& metric, const Runs& runs);
bool cover_same_period(const RunResults& one, const Runs& runs);
inline constexpr const char* different_periods_note =
    "The runs cover different times, so their counts are not alike.";
/// Returns the attribution that the map's licence requires.
Html map_attribution(const city::City& city);

}  // namespace throng::report
