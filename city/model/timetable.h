#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/check.h"
#include "city/model/origin.h"

namespace throng::city {

/// The services of a GTFS feed that call on a map, for `days_covered` days from a start date.
struct Timetable {
  /// Earlier days are included because a trip can run on past midnight.
  static constexpr int days_before = 2;
  static constexpr int days_covered = 62;
  /// How far a stop can lie from the way that serves it, in metres.
  static constexpr float max_stop_distance = 30;

  struct Stop {
    std::string name;
    LonLat lon_lat;

    THRONG_FIELDS(name, lon_lat);
  };

  /// What a vehicle may do at a stop.
  struct CallRules {
    bool picks_up = true;
    bool drops_off = true;
    /// The vehicle never leaves early. At other stops, the times are only estimates.
    bool is_timepoint = true;

    THRONG_FIELDS(picks_up, drops_off, is_timepoint);
  };

  struct Departure {
    /// The arrival at the first stop, in seconds from the midnight that begins the service day.
    std::int32_t start = 0;
    /// An index into the pattern's `timings`.
    std::uint32_t timing = 0;
    /// One bit per day on which the trip runs. Bit 0 is `days_before` days before the start date.
    std::uint64_t days = 0;

    THRONG_FIELDS(start, timing, days);
  };

  /// The trips of one line that call at the same stops, by the same rules and the same way.
  struct Pattern {
    std::string name;
    /// The stops called at, as indices into `stops`.
    std::vector<std::uint32_t> calls;
    /// Each timing gives the seconds from the trip's start to its departure from each call.
    std::vector<std::vector<std::int32_t>> timings;
    std::vector<Departure> departures;

    // Each of the remaining lists may be empty instead.

    /// For each timing, the seconds between arrival and departure at each call.
    std::vector<std::vector<std::int32_t>> dwells;
    std::vector<CallRules> rules;
    /// The way from each call to the next, or no points where that is unknown or off the map.
    std::vector<std::vector<LonLat>> shapes;

    CallRules rules_at(std::size_t call) const { return rules.empty() ? CallRules() : rules[call]; }
    std::int32_t dwell_at(std::size_t timing, std::size_t call) const {
      return dwells.empty() ? 0 : dwells[timing][call];
    }

    void validate_fields() const {
      constexpr std::int32_t max_seconds = (days_before + 1) * 24 * 60 * 60;
      const auto is_in_reach = [](std::int32_t seconds) {
        return seconds >= 0 && seconds <= max_seconds;
      };
      const auto fits_calls = [&](const std::vector<std::int32_t>& times) {
        return times.size() == calls.size() && std::ranges::all_of(times, is_in_reach);
      };
      THRONG_ASSERT(std::ranges::all_of(timings, fits_calls));
      THRONG_ASSERT(std::ranges::all_of(dwells, fits_calls));
      THRONG_ASSERT(dwells.empty() || dwells.size() == timings.size());
      THRONG_ASSERT(rules.empty() || rules.size() == calls.size());
      THRONG_ASSERT(shapes.empty() || shapes.size() + 1 == calls.size());
      for (const Departure& departure : departures) {
        THRONG_ASSERT(departure.timing < timings.size());
      }
    }
    THRONG_FIELDS(name, calls, timings, departures, dwells, rules, shapes);
  };

  /// A line, or a part of one, that does not run.
  struct Omission {
    std::string line;
    std::string why;

    auto operator<=>(const Omission&) const = default;
    THRONG_FIELDS(line, why);
  };

  std::vector<Stop> stops;
  std::vector<Pattern> patterns;
  std::vector<Omission> omissions;

  THRONG_FIELDS(stops, patterns, omissions);
};

}  // namespace throng::city
