// The metrics by which runs are summarised and compared.
#pragma once

#include "clients/report/run_results.h"

namespace throng::report {

/// Returns people per square metre, for a count in a 2 by 2 m patch.
double density_of(std::uint32_t people_in_patch);
inline double minutes_of(std::uint64_t ticks) {
  return static_cast<double>(ticks) / (60 * ticks_per_second);
}

/// One metric, with its value in each of several runs.
struct Metric {
  /// The identifier in JSON output.
  std::string key;
  /// The human-readable name, with the unit.
  std::string label;
  /// The values by seed. A run that lacks the metric has no entry.
  std::map<std::uint64_t, double> values;

  double mean() const;
  /// Returns the sample standard deviation, or nullopt for fewer than two values.
  std::optional<double> standard_deviation() const;
};

/// Returns every metric that at least one of the runs has.
std::vector<Metric> metrics_of(const Runs& runs);

/// The difference between the means of two metrics.
struct Difference {
  /// Both metrics must have values.
  Difference(const Metric& before, const Metric& after);

  double amount = 0;
  /// The half-width of the 95 % confidence interval; unset if there are too few values.
  std::optional<double> margin;

  bool is_significant() const { return margin && std::abs(amount) > *margin; }
};

}  // namespace throng::report
