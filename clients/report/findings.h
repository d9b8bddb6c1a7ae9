#pragma once

#include <map>

#include "base/time.h"
#include "proto/measures.pb.h"
#include "proto/stored_files.h"

namespace throng::report {

/// What a run's events add up to.
struct Happenings {
  struct Standstill {
    std::uint64_t count = 0;
    Tick first_at = 0;
    /// How often each reason was given.
    std::map<std::string, std::uint64_t> reasons;
  };
  struct BusLine {
    std::uint64_t calls = 0, boarded = 0, fullest = 0;
  };
  struct BusStop {
    std::uint64_t boarded = 0, alighted = 0;
  };

  /// By x and y in the user's coordinates, to the metre.
  std::map<std::pair<double, double>, Standstill> standstills;
  std::map<std::string, std::uint64_t> uses;
  std::map<std::string, BusLine> lines;
  std::map<std::string, BusStop> stops;
  /// Why trips failed, and how often.
  std::map<std::string, std::uint64_t> failures;
  /// The first alarm, or else the first of the crowds' events.
  std::optional<std::pair<Tick, std::string>> first_event;
};

/// All that a run which has ended has to tell, but for its city.
struct Findings {
  /// Throws InputError if it is no such run.
  explicit Findings(const Path& directory);

  double seconds() const { return seconds_of(measures.last().tick()); }
  /// `08:01:30`, with the day if the run has several.
  std::string clock_at(Tick tick) const;
  /// From the first to the last.
  std::vector<const proto::Measures::Row*> rows() const;
  /// When each of those left who did, in order.
  std::vector<Tick> departures() const;
  /// With those who were still to enter.
  std::uint64_t everybody() const { return summary.people + measures.expected(); }
  /// When that share of all people had left, in seconds from the start. Nothing if they never had.
  std::optional<double> cleared(double share) const;

  proto::RunFiles files;
  proto::RunSpec run;
  proto::RunSummary summary;
  proto::Measures measures;
  Happenings happenings;
};

/// One run, or those of a folder that `--seeds` has filled, in order of seed.
std::vector<Findings> runs_in(const Path& directory);

// Each of these is nothing for an empty tally.
std::optional<double> mean_of(const proto::Measures::Tally& tally);
/// The least that this share does not exceed.
std::optional<double> quantile_of(const proto::Measures::Tally& tally, double share);

/// What one of the scenario's gauges has read over time.
struct GaugeHistory {
  GaugeHistory(const Findings& findings, int gauge);

  /// Fruin's for walkways, from A to F.
  char level_of_service(double value) const;

  std::string name;
  proto::GaugeReadings::Reading last;
  /// The length of a period, in seconds.
  double period = 0;
  /// Each period's start and value: people a metre and minute over a line, or a square metre.
  std::vector<std::pair<double, double>> values;
  double mean = 0, peak = 0;
};

}  // namespace throng::report
