#include "clients/report/charts.h"

#include <algorithm>
#include <cmath>

namespace throng::report {
namespace {

constexpr double chart_width = 540, chart_height = 230;
constexpr double margin_left = 58, margin_right = 22, margin_top = 10, margin_bottom = 24;

class Plot {
 public:
  explicit Plot(const Chart& chart) : chart_(chart) {
    double highest = 0;
    for (const Series& series : chart.series) {
      for (const auto& [seconds, value] : series.points) {
        last_ = std::max(last_, seconds);
        highest = std::max(highest, value);
      }
    }
    step_ = round_step(highest > 0 ? highest : 5, 5);
    highest_ = step_ * std::max(std::ceil(highest / step_), 1.0);
  }

  Html axes() const {
    Html all;
    for (double value = 0; value < highest_ + step_ / 2; value += step_) {
      all += Html::of(
          R"(<path d="M{0} {1:.1f}H{2}" stroke="#e3e7ec"/><text x="{3}" y="{4:.1f}" text-anchor="end">{5}</text>)",
          margin_left, y_of(value), chart_width - margin_right, margin_left - 6, y_of(value) + 4,
          format_number(value));
    }
    constexpr double twenty_minutes = 1200;
    const bool shows_clock = chart_.start && last_ >= twenty_minutes;
    const double start = shows_clock ? seconds_of(*chart_.start) : 0;
    const double step = round_time_step(last_, 7);
    for (double time = step * std::ceil(start / step); time <= start + last_; time += step) {
      all += Html::of(
          R"(<path d="M{0:.1f} {1}v4" stroke="#9aa4b0"/><text x="{0:.1f}" y="{2}" text-anchor="middle">{3}</text>)",
          x_of(time - start), chart_height - margin_bottom, chart_height - 6,
          label(time, step, shows_clock));
    }
    return all;
  }

  Html path(const Series& series) const {
    std::string path_data;
    for (const auto& [seconds, value] : series.points) {
      const char* form = path_data.empty() ? "M{:.1f} {:.1f}"
                         : chart_.has_bars ? "H{:.1f}V{:.1f}"
                                           : "L{:.1f} {:.1f}";
      path_data += fmt::format(fmt::runtime(form), x_of(seconds), y_of(value));
    }
    if (chart_.has_bars) path_data += fmt::format("V{0}H{1}Z", y_of(0), margin_left);
    return Html::of(
        R"(<path d="{0}" stroke="{1}" stroke-width="{2}" stroke-linejoin="round" opacity="{3}" fill="{1}" fill-opacity="{4}"/>)",
        path_data, series_colours.at(series.colour % series_colours.size()),
        series.is_faint ? 1.0 : 1.8, series.is_faint ? 0.45 : 1.0, chart_.has_bars ? 0.25 : 0.0);
  }

 private:
  static std::string label(double time, double step, bool shows_clock) {
    constexpr double day = 86'400;
    if (step >= day) return fmt::format("day {}", format_number(time / day + 1));
    if (shows_clock)
      return format_time_of_day(static_cast<Tick>(std::fmod(time, day)) * ticks_per_second)
          .substr(0, 5);
    return step < 60     ? format_number(time) + " s"
           : step < 3600 ? format_number(time / 60) + " min"
                         : format_number(time / 3600) + " h";
  }
  double x_of(double seconds) const {
    return margin_left + (chart_width - margin_left - margin_right) * seconds / last_;
  }
  double y_of(double value) const {
    return chart_height - margin_bottom -
           (chart_height - margin_top - margin_bottom) * value / highest_;
  }

  const Chart& chart_;
  double last_ = 1;
  double step_ = 1;
  double highest_ = 1;
};

}  // namespace

double round_step(double span, double max_parts) {
  const double min_step = span / max_parts;
  const double power = std::pow(10, std::floor(std::log10(min_step)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= min_step) return factor * power;
  }
  return 10 * power;
}

double round_time_step(double span, double max_parts) {
  constexpr std::array<double, 17> steps{1,   2,   5,    10,   20,   30,     60,     120,   300,
                                         600, 900, 1800, 3600, 7200, 10'800, 21'600, 43'200};
  constexpr double day = 86'400;
  const auto* step = std::ranges::lower_bound(steps, span / max_parts);
  return step != steps.end() ? *step : day * std::max(round_step(span / day, max_parts), 1.0);
}

Html legend(const std::vector<std::pair<std::string, std::string>>& entries) {
  Html all;
  for (const auto& [name, colour] : entries) {
    all += Html::of(R"(<span><i style="background:{}"></i>{}</span>)", colour, name);
  }
  return all.empty() ? all : Html::of(R"(<div class="legend">{}</div>)", all);
}

Html draw(const Chart& chart) {
  const Plot plot(chart);
  Html paths;
  std::vector<std::pair<std::string, std::string>> names;
  for (const Series& series : chart.series) {
    if (series.points.empty()) continue;
    paths += plot.path(series);
    if (!series.name.empty())
      names.emplace_back(series.name, series_colours.at(series.colour % series_colours.size()));
  }
  if (paths.empty()) return paths;
  return Html::of(
      R"(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 {1} {2}" role="img" aria-label="{0}">{3}{4}</svg>{5}</figure>)"
      "\n",
      chart.title, chart_width, chart_height, plot.axes(), paths, legend(names));
}

}  // namespace throng::report
