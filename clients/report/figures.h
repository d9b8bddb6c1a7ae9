// The numbers by which runs are summed up and compared.
#pragma once

#include "clients/report/findings.h"

namespace throng::report {

/// People a square metre.
double density_of(std::uint32_t people_in_a_patch);
inline double minutes_of(std::uint64_t ticks) {
  return static_cast<double>(ticks) / (60 * ticks_per_second);
}

/// One number, in each of some runs.
struct Figure {
  /// For programs.
  std::string key;
  /// With its unit.
  std::string label;
  /// By seed. A run that does not have it is left out.
  std::map<std::uint64_t, double> values;

  double mean() const;
  /// The standard deviation. Nothing for fewer than two values.
  std::optional<double> spread() const;
};

/// Those that any of the runs has.
std::vector<Figure> figures_of(const std::vector<Findings>& runs);

/// How the mean of one figure differs from that of another.
struct Difference {
  /// Both must have values.
  Difference(const Figure& before, const Figure& after);

  double amount = 0;
  /// Half the width of its 95 % confidence interval. Nothing if there are too few values to tell.
  std::optional<double> margin;

  bool is_beyond_chance() const { return margin && std::abs(amount) > *margin; }
};

}  // namespace throng::report
