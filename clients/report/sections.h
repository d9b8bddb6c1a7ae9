// The sections of the report pages. A section is empty if it has nothing to show.
#pragma once

#include "city/model/atlas.h"
#include "clients/report/charts.h"
#include "clients/report/figures.h"
#include "clients/report/map_picture.h"

namespace throng::report {

using Runs = std::vector<Findings>;

inline constexpr std::size_t longest_table = 10;

/// Returns up to `max_table_rows` entries of a map, in descending order of score.
auto highest_of(const auto& map, auto&& score) {
  std::vector<const typename std::decay_t<decltype(map)>::value_type*> entries;
  entries.reserve(map.size());
  for (const auto& entry : map) {
    entries.push_back(&entry);
  }
  std::ranges::stable_sort(entries, std::greater(),
                           [&](const auto* any) { return score(any->second); });
  entries.resize(std::min(entries.size(), longest_table));
  return entries;
}

// These are in map_sections.cpp.

/// Returns the density and flow maps, and tables of the worst crowding and standstills.
Markup where_people_were(const Findings& run, const city::Atlas& atlas);
/// Returns maps of the means in `after` minus the means in `before`.
Markup where_they_differ(const Runs& before, const Runs& after, const city::Atlas& atlas);

// These are in time_sections.cpp.

Series outdoors_in(const Findings& run);
Series remaining_in(const Findings& run);
/// Returns the percentage of trips in each bin of duration.
Series spread_of(const std::vector<const proto::Measures::Tally*>& tallies, double longest);
Markup over_the_day(const Findings& run);
Markup trips_and_waits(const Findings& run);
Markup lines_and_areas(const Findings& run);
Markup clearance(const Findings& run);

// These are in usage_sections.cpp.

Markup objects_and_buses(const Findings& run);
/// Returns the information that is needed to reproduce the run.
Markup provenance(const Findings& run);

}  // namespace throng::report
