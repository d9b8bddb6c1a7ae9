#pragma once

#include <map>
#include <set>

#include "base/time.h"
#include "proto/measures.pb.h"
#include "proto/storage/stored_files.h"

namespace throng::report {

/// Totals over a run's events.
struct EventTotals {
  struct Standstill {
    std::uint64_t count = 0;
    Tick first_at = 0;
    /// How often each reason was given.
    std::map<std::string, std::uint64_t> reasons;
  };
  struct BusLine {
    std::uint64_t calls = 0, boarded = 0, max_riders = 0;
  };
  struct BusStop {
    std::uint64_t boarded = 0, alighted = 0;
  };
  /// The `error` events that have one cause.
  struct Error {
    std::string why;
    Tick first_at = 0;
    std::uint64_t count = 0;
    std::set<std::string> who;
  };

  /// The keys are x and y in the user's coordinates, rounded to the metre.
  std::map<std::pair<double, double>, Standstill> standstills;
  std::map<std::string, std::uint64_t> uses;
  std::map<std::string, BusLine> lines;
  std::map<std::string, BusStop> stops;
  /// Why trips failed, and how often.
  std::map<std::string, std::uint64_t> failures;
  /// In order of time.
  std::vector<Error> errors;
  /// The first alarm or, if there was none, the first crowd event.
  std::optional<std::pair<Tick, std::string>> first_event;
};

/// Everything that a report needs from a finished run, except the city.
struct RunResults {
  /// Throws InputError if the directory holds no finished run.
  explicit RunResults(const Path& directory);

  double seconds() const { return seconds_of(measures.last().tick()); }
  /// Returns a time such as `08:01:30`, with the day if the run lasts several days.
  std::string clock_at(Tick tick) const;
  /// Returns the rows in order of time, including the final one.
  std::vector<const proto::Measures::Row*> rows() const;
  /// Returns the tick at which each person left the world, in ascending order.
  std::vector<Tick> departures() const;
  /// The total includes people who had not yet entered.
  std::uint64_t total_people() const { return summary.people + measures.expected(); }
  /// Returns the seconds until this share of all people had left, or nullopt if it never did.
  std::optional<double> clearance_time(double share) const;

  proto::RunFiles files;
  proto::RunSpec run;
  proto::RunSummary summary;
  proto::Measures measures;
  EventTotals event_totals;
};

using Runs = std::vector<RunResults>;

/// Loads one run, or all runs in a folder that `--seeds` has filled, in order of seed.
/// Tells the user of any loss in their journals.
Runs load_runs(const Path& directory);

// These two functions return nullopt for an empty tally.
std::optional<double> mean_of(const proto::Measures::Tally& tally);
/// Returns the smallest value that `share` of the samples do not exceed.
std::optional<double> quantile_of(const proto::Measures::Tally& tally, double share);

/// The readings of one of the scenario's gauges over time.
struct GaugeHistory {
  GaugeHistory(const RunResults& results, int gauge);

  /// Returns Fruin's level of service for walkways, from A to F.
  char level_of_service(double value) const;

  std::string name;
  proto::GaugeReadings::Reading last;
  /// The length of a period, in seconds.
  double period = 0;
  /// Each period's start and value: people/m/min for a line, or people/m² for an area.
  std::vector<std::pair<double, double>> values;
  double mean = 0, peak = 0;
  /// The time and the value of each reading of an area's crowd pressure.
  std::vector<std::pair<double, double>> pressures;
  /// Unset if there are no such readings.
  std::optional<double> peak_pressure, turbulent_seconds;
};

}  // namespace throng::report
