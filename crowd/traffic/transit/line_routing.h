#pragma once

#include "city/model/city.h"
#include "city/model/timetable.h"
#include "crowd/traffic/network/lane_network.h"

namespace throng::traffic {

/// Names a call in the terms of the timetable or, in a run without one, of the compiled city.
struct CallName {
  /// An index into Timetable::patterns or RoadGraphs::bus_routes, and an index into its stops.
  std::uint32_t pattern = 0;
  std::uint32_t stop = 0;

  auto operator<=>(const CallName&) const = default;
  THRONG_FIELDS(pattern, stop);
};

/// In seconds from a trip's start.
struct CallTimes {
  std::int32_t arrival = 0;
  std::int32_t departure = 0;
  /// The bus never leaves before this. At a timepoint it is the departure.
  std::int32_t earliest = 0;
};

/// A bus line as a sequence of road links, before lanes are built.
struct RoutedLine {
  struct Call {
    city::RoadGraphs::BusStop stop;
    /// An index into `links`.
    std::uint32_t link = 0;
    CallName name;
    city::Timetable::CallRules rules;
    /// From the first call, at the speed limits.
    float driving_seconds = 0;
  };

  std::string name;
  std::vector<LinkId> links;
  std::vector<Call> calls;
  /// The timings of the timetable's pattern, reduced to these calls.
  std::vector<std::vector<CallTimes>> timings;
  std::vector<city::Timetable::Departure> departures;
};

using Omission = city::Timetable::Omission;

struct RoutedLines {
  std::vector<RoutedLine> lines;
  std::vector<Omission> omissions;
};

/// Routes the lines of the timetable, or without one the lines of the map. A line that leaves the
/// map and comes back, or whose roads are disconnected, is split into parts.
RoutedLines route_lines(const city::City& city, const city::RoadSearch& search,
                        const std::optional<city::Timetable>& timetable,
                        const city::Calendar& calendar);

}  // namespace throng::traffic
