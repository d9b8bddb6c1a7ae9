#pragma once

#include <string>
#include <vector>

#include "city/model/origin.h"

namespace throng::city {

/// The buses of a feed, on the days from a date on.
struct Timetable {
  /// A trip can go on into the days after its own.
  static constexpr int days_before = 2;
  static constexpr int days_covered = 62;

  struct Stop {
    std::string name;
    LonLat place;

    static auto fields(auto& self) { return std::tie(self.name, self.place); }
  };

  struct Departure {
    /// Seconds from the midnight that begins its day.
    std::int32_t start = 0;
    /// A position in its pattern's `timings`.
    std::uint32_t timing = 0;
    /// A bit for each day on which it runs, starting `days_before` the date.
    std::uint64_t days = 0;

    static auto fields(auto& self) { return std::tie(self.start, self.timing, self.days); }
  };

  /// The trips of one line that call at the same stops.
  struct Pattern {
    std::string name;
    /// Positions in `stops`.
    std::vector<std::uint32_t> calls;
    /// Seconds from the start, for each call.
    std::vector<std::vector<std::int32_t>> timings;
    std::vector<Departure> departures;

    static auto fields(auto& self) {
      return std::tie(self.name, self.calls, self.timings, self.departures);
    }
  };

  std::vector<Stop> stops;
  std::vector<Pattern> patterns;

  static auto fields(auto& self) { return std::tie(self.stops, self.patterns); }
};

}  // namespace throng::city
