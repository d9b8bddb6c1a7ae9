#include "clients/report/run_results.h"

#include <fmt/format.h>

#include "base/bytes.h"
#include "base/crowd_pressure.h"
#include "base/text.h"
#include "clients/report/charts.h"
#include "proto/departures.h"
#include "proto/message.h"
#include "proto/storage/stored_journal.h"

namespace throng::report {
namespace {

struct EventCounter {
  void count(const proto::Event& event) {
    const std::string& type = event.type();
    if (type == "stuck") return count_standstill(event);
    if (type == "boarded" || type == "alighted") return count_ride(event);
    if (type == "error") return count_error(event);
    if (type == "used") ++totals.uses[event.what()];
    if (type == "failed") ++totals.failures[fmt::format("{}: {}", event.what(), event.why())];
    if (type == "started" && event.who() == "crowds" &&
        (!totals.first_event || (event.what() == "alarm" && totals.first_event->second != "alarm")))
      totals.first_event = {event.tick(), event.what()};
    if (type == "called") {
      buses[event.who()].first = event.why();
      ++totals.lines[event.why()].calls;
    }
  }

  void count_error(const proto::Event& event) {
    const auto [entry, is_new] = error_indices.try_emplace(event.why(), totals.errors.size());
    if (is_new) totals.errors.push_back({event.why(), event.tick(), 0, {}});
    EventTotals::Error& error = totals.errors[entry->second];
    ++error.count;
    error.who.insert(event.who());
  }

  /// The event's `what` ends in the coordinates.
  void count_standstill(const proto::Event& event) {
    const std::vector<std::string_view> words = split(event.what(), ',');
    if (words.size() < 2) return;
    const std::string_view east = words[words.size() - 2];
    const auto x = parse_number(east.substr(east.rfind(' ') + 1));
    const auto y = parse_number(words.back());
    if (!x || !y) return;
    EventTotals::Standstill& spot = totals.standstills[{std::round(*x), std::round(*y)}];
    if (spot.count++ == 0) spot.first_at = event.tick();
    ++spot.reasons[event.why()];
  }

  /// Lifts emit these events too, but are skipped because they never call at a stop.
  void count_ride(const proto::Event& event) {
    const auto bus = buses.find(event.what());
    if (bus == buses.end()) return;
    auto& [line, riders] = bus->second;
    if (event.type() == "alighted") {
      riders -= std::min<std::uint64_t>(riders, 1);
      ++totals.stops[event.why()].alighted;
      return;
    }
    ++totals.stops[event.why()].boarded;
    ++totals.lines[line].boarded;
    totals.lines[line].max_riders = std::max(totals.lines[line].max_riders, ++riders);
  }

  EventTotals& totals;
  /// The line of each bus, and its number of riders.
  std::map<std::string, std::pair<std::string, std::uint64_t>> buses;
  /// The index in `totals.errors` of each cause.
  std::map<std::string, std::size_t> error_indices;
};

}  // namespace

RunResults::RunResults(const Path& directory)
    : files{directory},
      run(proto::read_spec(files)),
      summary(proto::read_summary(files)),
      measures(proto::read_output(files.measures(), [&] {
        return proto::parse<proto::Measures>(
            decompress(read_single_record(files.measures(), measures_format).bytes));
      })) {
  std::ranges::for_each(*measures.mutable_exits(), proto::expand_departures);
  EventCounter counter{event_totals};
  proto::for_each_event(files, std::bind_front(&EventCounter::count, &counter));
}

std::string RunResults::clock_at(Tick tick) const {
  const std::uint64_t since_midnight = std::uint64_t{run.start()} + tick;
  const std::string time = format_time_of_day(static_cast<Tick>(since_midnight % ticks_per_day));
  return measures.last().tick() < ticks_per_day
             ? time
             : fmt::format("day {}, {}", since_midnight / ticks_per_day + 1, time);
}

std::vector<const proto::Measures::Row*> RunResults::rows() const {
  std::vector<const proto::Measures::Row*> all(measures.rows().pointer_begin(),
                                               measures.rows().pointer_end());
  if (all.empty() || all.back()->tick() < measures.last().tick()) all.push_back(&measures.last());
  return all;
}

std::vector<Tick> RunResults::departures() const {
  std::vector<Tick> ticks;
  for (const proto::Measures::Exit& exit : measures.exits()) {
    ticks.insert(ticks.end(), exit.ticks().begin(), exit.ticks().end());
  }
  std::ranges::sort(ticks);
  return ticks;
}

std::optional<double> RunResults::clearance_time(double share) const {
  const std::vector<Tick> ticks = departures();
  const auto needed =
      static_cast<std::size_t>(std::ceil(share * static_cast<double>(total_people()) - 1e-6));
  return needed == 0 || needed > ticks.size() ? std::nullopt
                                              : std::optional(seconds_of(ticks[needed - 1]));
}

Runs load_runs(const Path& directory) {
  Runs runs;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(directory, ignored)) {
    if (!proto::is_seed_directory(entry.path())) continue;
    const std::uint64_t seed = runs.emplace_back(entry.path()).run.seed();
    if (entry.path() != proto::seed_directory(directory, seed))
      throw InputError("{}: was run with seed {}; give it another name", entry.path().string(),
                       seed);
  }
  std::ranges::sort(runs, {}, [](const RunResults& item) { return item.run.seed(); });
  if (runs.empty()) runs.emplace_back(directory);
  for (const RunResults& results : runs) {
    proto::warn_of_journal_damage(results.files, results.run);
  }
  return runs;
}

std::optional<double> mean_of(const proto::Measures::Tally& tally) {
  double sum = 0;
  double count = 0;
  for (int index = 0; index < tally.seconds_size(); ++index) {
    sum += static_cast<double>(tally.seconds(index) * tally.counts(index));
    count += static_cast<double>(tally.counts(index));
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

std::optional<double> quantile_of(const proto::Measures::Tally& tally, double share) {
  const double wanted = share * std::accumulate(tally.counts().begin(), tally.counts().end(), 0.0);
  double so_far = 0;
  for (int index = 0; index < tally.seconds_size(); ++index) {
    so_far += static_cast<double>(tally.counts(index));
    if (so_far >= wanted) return tally.seconds(index);
  }
  return std::nullopt;
}

GaugeHistory::GaugeHistory(const RunResults& results, int gauge)
    : name(results.run.gauges(gauge).name()), last(results.measures.last().gauges(gauge)) {
  const auto value_between = [&](const proto::Measures::Row& from, const proto::Measures::Row& to) {
    const auto total = [&](const proto::Measures::Row& row) {
      const proto::GaugeReadings::Reading& reading = row.gauges(gauge);
      return last.is_line() ? 60.0 * ticks_per_second *
                                  static_cast<double>(reading.forward() + reading.backward())
                            : static_cast<double>(reading.presence());
    };
    return (total(to) - total(from)) / std::max(to.tick() - from.tick(), 1U) / last.size();
  };
  const std::vector<const proto::Measures::Row*> rows = results.rows();
  const double interval = seconds_of(results.measures.interval());
  const auto stride = static_cast<std::size_t>(
      std::ceil(std::max(10.0, round_time_step(results.seconds(), 100)) / interval));
  period = std::min(static_cast<double>(stride) * interval, results.seconds());
  // The remainder is merged into the last period, because a short period could peak by chance.
  for (std::size_t first = 0, end = 0; end + 1 < rows.size(); first = end) {
    end = first + 2 * stride < rows.size() ? first + stride : rows.size() - 1;
    values.emplace_back(seconds_of(rows[first]->tick()), value_between(*rows[first], *rows[end]));
    peak = std::max(peak, values.back().second);
  }
  mean = value_between(*rows.front(), *rows.back());

  // A reading stands for the time since the one before.
  for (const proto::Measures::Row* row : rows) {
    if (!row->gauges(gauge).has_pressure()) continue;
    const double time = seconds_of(row->tick());
    const float pressure = row->gauges(gauge).pressure();
    const bool is_turbulent = pressure > turbulent_pressure && !pressures.empty();
    turbulent_seconds =
        turbulent_seconds.value_or(0) + (is_turbulent ? time - pressures.back().first : 0);
    peak_pressure = std::max<double>(peak_pressure.value_or(0), pressure);
    pressures.emplace_back(time, pressure);
  }
}

char GaugeHistory::level_of_service(double value) const {
  constexpr std::array flows{23.0, 33.0, 49.0, 66.0, 82.0};
  constexpr std::array densities{0.31, 0.43, 0.72, 1.08, 2.15};
  const auto& limits = last.is_line() ? flows : densities;
  return static_cast<char>('A' + (std::ranges::lower_bound(limits, value) - limits.begin()));
}

}  // namespace throng::report
