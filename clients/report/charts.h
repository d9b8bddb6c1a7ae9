#pragma once

#include <array>
#include <optional>

#include "base/time.h"
#include "clients/report/markup.h"

namespace throng::report {

/// They stay apart for those who confuse red and green.
inline constexpr std::array series_colours{"#0072b2", "#d55e00", "#009e73",
                                           "#cc79a7", "#e69f00", "#56b4e9"};

struct Series {
  /// Empty to leave it out of the legend.
  std::string name;
  /// Seconds, and a value that is not negative.
  std::vector<std::pair<double, double>> points;
  /// A position in `series_colours`.
  std::size_t colour = 0;
  bool is_faint = false;
};

struct Chart {
  std::string title;
  std::vector<Series> series;
  /// If the seconds count from this time of day, a long chart shows the clock.
  std::optional<Tick> start;
  /// Each value holds until the next, and the area below is filled.
  bool has_bars = false;
};

/// Nothing if it has no points.
Markup draw(const Chart& chart);

/// Names, each with its colour.
Markup legend(const std::vector<std::pair<std::string, std::string>>& entries);

/// The least round length of time that divides a span into no more than that many parts.
double round_seconds(double span, double most_parts);
/// The same with 1, 2 or 5 times a power of ten.
double round_number(double span, double most_parts);

}  // namespace throng::report
