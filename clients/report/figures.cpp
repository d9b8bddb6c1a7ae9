#include "clients/report/figures.h"

#include <boost/math/distributions/students_t.hpp>

namespace throng::report {
namespace {

constexpr double square_metres_a_patch = 4;

class FigureList {
 public:
  void add_all_of(const Findings& run) {
    seed_ = run.run.seed();
    add("people", "People", run.summary.people);
    add("trips_arrived", "Trips that arrived", run.summary.trips_arrived);
    add("trips_failed", "Trips that failed", run.summary.trips_failed);
    add_if_known("trip_time", "Mean trip time, s", mean_of(run.measures.trip_times()));
    add_if_known("trip_time_95", "Trip time of 95 %, s",
                 quantile_of(run.measures.trip_times(), 0.95));
    add_if_known("wait", "Mean wait in a trip, s", mean_of(run.measures.waits()));
    add("most_outdoors", "Most outdoors at once", run.measures.busiest().outdoors());
    add_those_of(run.measures.grid());
    add("standstills", "Times that somebody was stuck",
        sum_of(run.happenings.standstills, [](const auto& any) { return any.count; }));
    add("left", "People who left", run.departures().size());
    add_if_known("clearance_time_50", "Half had left after, s", run.cleared(0.5));
    add_if_known("clearance_time_95", "95 % had left after, s", run.cleared(0.95));
    add_if_known("clearance_time", "All had left after, s", run.cleared(1));
    add("uses", "Uses of objects", sum_of(run.happenings.uses, std::identity()));
    add("bus_rides", "Bus rides",
        sum_of(run.happenings.stops, [](const auto& any) { return any.boarded; }));
    for (int gauge = 0; gauge < run.run.gauges_size(); ++gauge) {
      add_those_of(GaugeHistory(run, gauge));
    }
  }

  std::vector<Figure> take() && {
    std::erase_if(figures_, [](const Figure& any) { return any.values.empty(); });
    return std::move(figures_);
  }

 private:
  static std::uint64_t sum_of(const auto& map, auto&& part) {
    std::uint64_t sum = 0;
    for (const auto& [key, value] : map) {
      sum += part(value);
    }
    return sum;
  }

  void add_if_known(const std::string& key, const std::string& label, std::optional<double> value) {
    auto figure = std::ranges::find(figures_, key, &Figure::key);
    if (figure == figures_.end()) figure = figures_.insert(figure, {key, label});
    if (value) figure->values[seed_] = *value;
  }
  void add(const std::string& key, const std::string& label, auto value) {
    add_if_known(key, label, static_cast<double>(value));
  }

  void add_those_of(const proto::Measures::Grid& grid) {
    std::uint64_t travel = 0;
    std::uint64_t crowded = 0;
    std::uint32_t peak = 0;
    for (const proto::Measures::Grid::Cell& cell : grid.cells()) {
      travel += cell.travel();
      crowded += cell.crowded();
      peak = std::max(peak, cell.peak());
    }
    add("walked_km", "Distance walked, km", static_cast<double>(travel) / 1e6);
    add("peak_density", "Highest density, people/m²", density_of(peak));
    add("crowded_minutes", "Time in crowds, person-minutes", minutes_of(crowded));
  }

  void add_those_of(const GaugeHistory& gauge) {
    const std::string key = "gauge/" + gauge.name;
    if (gauge.last.is_line()) {
      add(key + "/crossings", gauge.name + ": crossings",
          gauge.last.forward() + gauge.last.backward());
      add(key + "/peak_flow", gauge.name + ": peak flow, people/m/min", gauge.peak);
    } else {
      add(key + "/mean_density", gauge.name + ": mean density, people/m²", gauge.mean);
      add(key + "/peak_density", gauge.name + ": peak density, people/m²", gauge.peak);
    }
  }

  std::vector<Figure> figures_;
  std::uint64_t seed_ = 0;
};

double margin_for(double variance_of_the_mean, double degrees_of_freedom) {
  if (variance_of_the_mean == 0) return 0;
  return quantile(boost::math::students_t(degrees_of_freedom), 0.975) *
         std::sqrt(variance_of_the_mean);
}

}  // namespace

double density_of(std::uint32_t people_in_a_patch) {
  return people_in_a_patch / square_metres_a_patch;
}

double Figure::mean() const {
  double sum = 0;
  for (const auto& [seed, value] : values) {
    sum += value;
  }
  return sum / static_cast<double>(values.size());
}

std::optional<double> Figure::spread() const {
  if (values.size() < 2) return std::nullopt;
  const double middle = mean();
  double sum = 0;
  for (const auto& [seed, value] : values) {
    sum += (value - middle) * (value - middle);
  }
  return std::sqrt(sum / static_cast<double>(values.size() - 1));
}

std::vector<Figure> figures_of(const std::vector<Findings>& runs) {
  FigureList list;
  for (const Findings& run : runs) {
    list.add_all_of(run);
  }
  return std::move(list).take();
}

Difference::Difference(const Figure& before, const Figure& after)
    : amount(after.mean() - before.mean()) {
  if (!before.spread() || !after.spread()) return;
  // With few runs, integer counts can all differ by the same amount by chance.
  constexpr std::size_t fewest_to_show_no_spread = 5;
  const auto keep = [&](double found) {
    if (found > 0 || amount == 0 ||
        std::min(before.values.size(), after.values.size()) >= fewest_to_show_no_spread)
      margin = found;
  };
  const auto count = [](const Figure& any) { return static_cast<double>(any.values.size()); };
  const auto variance = [&](const Figure& any) {
    return *any.spread() * *any.spread() / count(any);
  };
  // Runs with the same seed are correlated, so a paired test is used if the seeds match.
  if (std::ranges::equal(before.values | std::views::keys, after.values | std::views::keys)) {
    Figure changes = after;
    for (auto& [seed, value] : changes.values) {
      value -= before.values.at(seed);
    }
    keep(margin_for(variance(changes), count(changes) - 1));
    return;
  }
  // Welch's test.
  const double both = variance(before) + variance(after);
  const auto share = [&](const Figure& any) {
    return variance(any) * variance(any) / (count(any) - 1);
  };
  keep(margin_for(both, both * both / (share(before) + share(after))));
}

}  // namespace throng::report
