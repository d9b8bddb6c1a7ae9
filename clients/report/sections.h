// The sections of the report pages. A section is empty if it has nothing to show.
#pragma once

#include "city/model/atlas.h"
#include "clients/report/charts.h"
#include "clients/report/heat_map.h"
#include "clients/report/metrics.h"

namespace throng::report {

using Runs = std::vector<RunResults>;

inline constexpr std::size_t max_table_rows = 10;

/// Returns up to `max_table_rows` entries of a map, in descending order of score.
auto top_entries(const auto& map, auto&& score) {
  std::vector<const typename std::decay_t<decltype(map)>::value_type*> entries;
  entries.reserve(map.size());
  for (const auto& entry : map) {
    entries.push_back(&entry);
  }
  std::ranges::stable_sort(entries, std::greater(),
                           [&](const auto* item) { return score(item->second); });
  entries.resize(std::min(entries.size(), max_table_rows));
  return entries;
}

// These are in map_sections.cpp.

/// Returns the density and flow maps, and tables of the worst crowding and standstills.
Html map_sections(const RunResults& run, const city::Atlas& atlas);
/// Returns maps of the means in `after` minus the means in `before`.
Html difference_maps(const Runs& before, const Runs& after, const city::Atlas& atlas);

// These are in time_sections.cpp.

Series outdoors_series(const RunResults& run);
Series remaining_series(const RunResults& run);
/// Returns the percentage of trips in each bin of duration.
Series duration_histogram(const std::vector<const proto::Measures::Tally*>& tallies,
                          double max_seconds);
Html population_section(const RunResults& run);
Html trip_section(const RunResults& run);
Html gauge_section(const RunResults& run);
Html clearance_section(const RunResults& run);

// These are in usage_sections.cpp.

Html usage_sections(const RunResults& run);
/// Returns the information that is needed to reproduce the run.
Html provenance(const RunResults& run);

}  // namespace throng::report
