// The parts of the pages. Each is empty if there is nothing to show.
#pragma once

#include "city/model/atlas.h"
#include "clients/report/charts.h"
#include "clients/report/figures.h"
#include "clients/report/map_picture.h"

namespace throng::report {

using Runs = std::vector<Findings>;

/// The most that a table lists.
inline constexpr std::size_t longest_table = 10;

/// The first entries of a map, from the highest score down.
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

// These are in place_sections.cpp.

/// The maps, and the worst crowding and standstills.
Markup where_people_were(const Findings& run, const city::Atlas& atlas);
/// The maps of how the second's means differ from the first's.
Markup where_they_differ(const Runs& before, const Runs& after, const city::Atlas& atlas);

// These are in time_sections.cpp.

Series outdoors_in(const Findings& run);
Series remaining_in(const Findings& run);
/// The share of the trips within each length of time.
Series spread_of(const std::vector<const proto::Measures::Tally*>& tallies, double longest);
Markup over_the_day(const Findings& run);
Markup trips_and_waits(const Findings& run);
Markup lines_and_areas(const Findings& run);
Markup clearance(const Findings& run);

// These are in use_sections.cpp.

Markup objects_and_buses(const Findings& run);
/// How to get the same again.
Markup provenance(const Findings& run);

}  // namespace throng::report
