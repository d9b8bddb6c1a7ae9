#include "clients/report/metrics.h"

#include <boost/math/distributions/students_t.hpp>

#include <ranges>

namespace throng::report {
namespace {

double sum_of(const auto& map, auto part) {
  double sum = 0;
  for (const auto& [key, value] : map) {
    sum += static_cast<double>(std::invoke(part, value));
  }
  return sum;
}

void add_metrics(const RunResults& run, std::vector<Metric>& metrics) {
  const auto add = [&](const std::string& key, const std::string& label,
                       std::optional<double> value) {
    auto metric = std::ranges::find(metrics, key, &Metric::key);
    if (metric == metrics.end()) metric = metrics.insert(metric, {key, label});
    if (value) metric->values[run.run.seed()] = *value;
  };
  add("people", "People", run.summary.people);
  add("trips_arrived", "Trips that arrived", run.summary.trips_arrived);
  add("trips_failed", "Trips that failed", run.summary.trips_failed);
  add("trip_time", "Mean trip time, s", mean_of(run.measures.trip_times()));
  add("trip_time_95", "Trip time of 95 %, s", quantile_of(run.measures.trip_times(), 0.95));
  add("wait", "Mean wait in a trip, s", mean_of(run.measures.waits()));
  add("most_outdoors", "Most outdoors at once", run.measures.busiest().outdoors());
  std::uint64_t travel = 0;
  std::uint64_t crowded = 0;
  std::uint32_t peak = 0;
  for (const proto::Measures::Grid::Cell& cell : run.measures.grid().cells()) {
    travel += cell.travel();
    crowded += cell.crowded();
    peak = std::max(peak, cell.peak());
  }
  add("walked_km", "Distance walked, km", static_cast<double>(travel) / 1e6);
  add("peak_density", "Highest density, people/m²", density_of(peak));
  add("crowded_minutes", "Time in crowds, person-minutes", minutes_of(crowded));
  add("standstills", "Times that somebody was stuck",
      sum_of(run.event_totals.standstills, &EventTotals::Standstill::count));
  add("left", "People who left", run.departures().size());
  add("clearance_time_50", "Half had left after, s", run.clearance_time(0.5));
  add("clearance_time_95", "95 % had left after, s", run.clearance_time(0.95));
  add("clearance_time", "All had left after, s", run.clearance_time(1));
  add("uses", "Uses of objects", sum_of(run.event_totals.uses, std::identity()));
  add("bus_rides", "Bus rides", sum_of(run.event_totals.stops, &EventTotals::BusStop::boarded));
  for (int index = 0; index < run.run.gauges_size(); ++index) {
    const GaugeHistory gauge(run, index);
    const std::string key = "gauge/" + gauge.name;
    if (gauge.last.is_line()) {
      add(key + "/crossings", gauge.name + ": crossings",
          gauge.last.forward() + gauge.last.backward());
      add(key + "/peak_flow", gauge.name + ": peak flow, people/m/min", gauge.peak);
    } else {
      add(key + "/mean_density", gauge.name + ": mean density, people/m²", gauge.mean);
      add(key + "/peak_density", gauge.name + ": peak density, people/m²", gauge.peak);
      add(key + "/peak_pressure", gauge.name + ": peak crowd pressure, 1/s²", gauge.peak_pressure);
      add(key + "/turbulent_time", gauge.name + ": time of turbulence, s", gauge.turbulent_seconds);
    }
  }
}

double margin_for(double variance_of_the_mean, double degrees_of_freedom) {
  if (variance_of_the_mean == 0) return 0;
  return quantile(boost::math::students_t(degrees_of_freedom), 0.975) *
         std::sqrt(variance_of_the_mean);
}

}  // namespace

double density_of(std::uint32_t people_in_patch) {
  constexpr double patch_area = 4;
  return people_in_patch / patch_area;
}

double Metric::mean() const {
  return sum_of(values, std::identity()) / static_cast<double>(values.size());
}

std::optional<double> Metric::standard_deviation() const {
  if (values.size() < 2) return std::nullopt;
  const double average = mean();
  const double sum =
      sum_of(values, [&](double value) { return (value - average) * (value - average); });
  return std::sqrt(sum / static_cast<double>(values.size() - 1));
}

std::vector<Metric> metrics_of(const Runs& runs) {
  std::vector<Metric> metrics;
  for (const RunResults& run : runs) {
    add_metrics(run, metrics);
  }
  std::erase_if(metrics, [](const Metric& item) { return item.values.empty(); });
  return metrics;
}

Difference::Difference(const Metric& before, const Metric& after)
    : amount(after.mean() - before.mean()) {
  if (!before.standard_deviation() || !after.standard_deviation()) return;
  // With few runs, integer counts can all differ by the same amount by chance.
  constexpr std::size_t min_runs_for_zero_margin = 5;
  const auto set_margin = [&](double found) {
    if (found > 0 || amount == 0 ||
        std::min(before.values.size(), after.values.size()) >= min_runs_for_zero_margin)
      margin = found;
  };
  const auto count = [](const Metric& item) { return static_cast<double>(item.values.size()); };
  const auto variance = [&](const Metric& item) {
    return *item.standard_deviation() * *item.standard_deviation() / count(item);
  };
  // Runs with the same seed are correlated, so a paired test is used if the seeds match.
  if (std::ranges::equal(before.values | std::views::keys, after.values | std::views::keys)) {
    Metric changes = after;
    for (auto& [seed, value] : changes.values) {
      value -= before.values.at(seed);
    }
    set_margin(margin_for(variance(changes), count(changes) - 1));
    return;
  }
  // Welch's test.
  const double total_variance = variance(before) + variance(after);
  const auto share = [&](const Metric& item) {
    return variance(item) * variance(item) / (count(item) - 1);
  };
  set_margin(
      margin_for(total_variance, total_variance * total_variance / (share(before) + share(after))));
}

}  // namespace throng::report
