#pragma once

#include "city/model/city.h"
#include "city/model/timetable.h"
#include "crowd/traffic/carriageways.h"

namespace throng::traffic {

/// A bus line as links, before there are any lanes.
struct RoutedLine {
  struct Call {
    city::RoadGraphs::BusStop stop;
    /// A position in `links`.
    std::uint32_t link = 0;
  };

  std::string name;
  std::vector<LinkId> links;
  std::vector<Call> calls;
  /// As in a timetable's pattern, for these calls.
  std::vector<std::vector<std::int32_t>> timings;
  std::vector<city::Timetable::Departure> departures;
};

/// A line, or a part of one, that no bus can drive.
struct Omission {
  std::string line;
  std::string why;
};

struct RoutedLines {
  std::vector<RoutedLine> lines;
  std::vector<Omission> omissions;
};

/// The lines of the timetable, or without one those of the map. A line that leaves the map and
/// comes back, or whose roads are broken, is driven in parts.
RoutedLines route_lines(const city::City& city, const city::RoadSearch& search,
                        const std::optional<city::Timetable>& timetable);

}  // namespace throng::traffic
