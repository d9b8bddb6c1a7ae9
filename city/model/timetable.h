#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/check.h"
#include "city/model/origin.h"

namespace throng::city {

/// The bus services of a GTFS feed, for `days_covered` days from a start date.
struct Timetable {
  /// Earlier days are included because a trip can run on past midnight.
  static constexpr int days_before = 2;
  static constexpr int days_covered = 62;

  struct Stop {
    std::string name;
    LonLat lon_lat;

    THRONG_FIELDS(name, lon_lat);
  };

  struct Departure {
    /// The start time, in seconds from the midnight that begins the trip's service day.
    std::int32_t start = 0;
    /// An index into the pattern's `timings`.
    std::uint32_t timing = 0;
    /// One bit per day on which the trip runs. Bit 0 is `days_before` days before the start date.
    std::uint64_t days = 0;

    THRONG_FIELDS(start, timing, days);
  };

  /// The trips of one line that call at the same stops.
  struct Pattern {
    std::string name;
    /// The stops called at, as indices into `stops`.
    std::vector<std::uint32_t> calls;
    /// Each timing gives the seconds from the trip's start to each call.
    std::vector<std::vector<std::int32_t>> timings;
    std::vector<Departure> departures;

    void validate_fields() const {
      constexpr std::int32_t max_seconds = (days_before + 1) * 24 * 60 * 60;
      const auto is_in_reach = [](std::int32_t seconds) {
        return seconds >= 0 && seconds <= max_seconds;
      };
      for (const std::vector<std::int32_t>& timing : timings) {
        THRONG_ASSERT(timing.size() == calls.size() && std::ranges::all_of(timing, is_in_reach));
      }
      for (const Departure& departure : departures) {
        THRONG_ASSERT(departure.timing < timings.size());
      }
    }
    THRONG_FIELDS(name, calls, timings, departures);
  };

  std::vector<Stop> stops;
  std::vector<Pattern> patterns;

  THRONG_FIELDS(stops, patterns);
};

}  // namespace throng::city
