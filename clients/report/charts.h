#pragma once

#include <array>
#include <optional>

#include "base/time.h"
#include "clients/report/html.h"

namespace throng::report {

/// These colours stay distinct for readers with red-green colour blindness.
inline constexpr std::array series_colours{"#0072b2", "#d55e00", "#009e73",
                                           "#cc79a7", "#e69f00", "#56b4e9"};

struct Series {
  /// A series with an empty name is left out of the legend.
  std::string name;
  /// Each point is a time in seconds and a non-negative value.
  std::vector<std::pair<double, double>> points;
  /// An index into `series_colours`.
  std::size_t colour = 0;
  bool is_faint = false;
};

struct Chart {
  std::string title;
  std::vector<Series> series;
  /// The time of day at second 0. If it is set, a long chart is labelled with clock times.
  std::optional<Tick> start;
  /// Each value holds until the next point, and the area below is filled.
  bool has_bars = false;
};

/// Returns empty HTML if the chart has no points.
Html draw(const Chart& chart);

/// Each entry is a name and its colour.
Html legend(const std::vector<std::pair<std::string, std::string>>& entries);

/// Returns the smallest round time step that divides `span` seconds into at most `max_parts`.
double round_time_step(double span, double max_parts);
/// Does the same with steps of 1, 2 or 5 times a power of ten.
double round_step(double span, double max_parts);

}  // namespace throng::report
