#include "clients/report/time_sections.h"

namespace throng::report {
namespace {

Series count_series(const RunResults& run, auto count) {
  Series series;
  for (const proto::Measures::Row* row : run.rows()) {
    series.points.emplace_back(seconds_of(row->tick()), std::invoke(count, *row));
  }
  return series;
}

Html histogram(const char* title, const proto::Measures::Tally& tally, std::size_t colour) {
  Series series = duration_histogram({&tally}, quantile_of(tally, 0.995).value_or(0));
  series.colour = colour;
  return draw({.title = title, .series = {series}, .has_bars = true});
}

Html with_level_of_service(const GaugeHistory& gauge, double value) {
  const std::string level(1, gauge.level_of_service(value));
  return Html::of(R"({0} <span class="grade {1}">{1}</span>)", format_number(value), level);
}

/// Returns the cumulative number of people who have left through the exit.
Series departures_at(const proto::Measures::Exit& exit, double end, std::size_t colour) {
  constexpr int max_points = 400;
  Series series{exit.name(), {{0, 0}, {seconds_of(exit.ticks(0)), 0}}, colour};
  const int count = exit.ticks_size();
  for (int left = count % (count / max_points + 1); left <= count; left += count / max_points + 1) {
    if (left > 0) series.points.emplace_back(seconds_of(exit.ticks(left - 1)), left);
  }
  series.points.emplace_back(end, count);
  return series;
}

Html clearance_times(const RunResults& run) {
  const auto& event = run.event_totals.first_event;
  TableRow headings{"Had left", "After the start"};
  if (event) headings.emplace_back(fmt::format("After “{}”", event->second));
  std::vector<TableRow> rows;
  for (const auto& [label, share] :
       {std::pair{"Half", 0.5}, {"90 %", 0.9}, {"95 %", 0.95}, {"All", 1.0}}) {
    const std::optional<double> seconds = run.clearance_time(share);
    TableRow& row =
        rows.emplace_back(TableRow{label, seconds ? format_seconds(*seconds) : "not by the end"});
    if (event)
      row.emplace_back(seconds && *seconds >= seconds_of(event->first)
                           ? format_seconds(*seconds - seconds_of(event->first))
                           : "");
  }
  return table(headings, rows);
}

}  // namespace

Series outdoors_series(const RunResults& run) {
  return count_series(run, &proto::Measures::Row::outdoors);
}

Series remaining_series(const RunResults& run) {
  return count_series(run, [](const auto& row) { return row.outdoors() + row.indoors(); });
}

Series duration_histogram(const std::vector<const proto::Measures::Tally*>& tallies,
                          double max_seconds) {
  const double width = round_time_step(max_seconds, 40);
  std::vector<double> bars(static_cast<std::size_t>(max_seconds / width) + 1);
  double total = 0;
  for (const proto::Measures::Tally* tally : tallies) {
    for (int index = 0; index < tally->seconds_size(); ++index) {
      const auto count = static_cast<double>(tally->counts(index));
      bars[std::min(static_cast<std::size_t>(tally->seconds(index) / width), bars.size() - 1)] +=
          count;
      total += count;
    }
  }
  Series series;
  for (std::size_t bar = 0; total > 0 && bar <= bars.size(); ++bar) {
    series.points.emplace_back(static_cast<double>(bar) * width,
                               bar < bars.size() ? 100 * bars[bar] / total : 0);
  }
  return series;
}

Html population_section(const RunResults& run) {
  const proto::Measures::Row& busiest = run.measures.busiest();
  if (run.summary.people == 0) return {};
  Series indoors = count_series(run, &proto::Measures::Row::indoors);
  indoors.colour = 2;
  const bool has_indoors =
      std::ranges::any_of(indoors.points, [](const auto& item) { return item.second > 0; });
  return side_by_side(
             draw({"People outdoors", {outdoors_series(run)}, run.run.start()}) +
             (has_indoors ? draw({"People in buildings", {indoors}, run.run.start()}) : Html())) +
         note(fmt::format("The most outdoors were {}, at {}.", format_number(busiest.outdoors()),
                          run.clock_at(busiest.tick())));
}

Html trip_section(const RunResults& run) {
  if (run.summary.trips_started == 0) return {};
  const proto::Measures::Tally& times = run.measures.trip_times();
  const proto::Measures::Tally& waits = run.measures.waits();
  std::vector<TableRow> rows;
  for (const auto& [label, tally] :
       {std::pair{"Trip time", &times}, {"Of that, standing", &waits}}) {
    if (!mean_of(*tally)) continue;
    TableRow& row = rows.emplace_back(TableRow{label, format_seconds(*mean_of(*tally))});
    for (const double share : {0.5, 0.85, 0.95, 1.0}) {
      row.emplace_back(format_seconds(*quantile_of(*tally, share)));
    }
  }
  std::vector<TableRow> failures;
  for (const auto* entry : top_entries(run.event_totals.failures, std::identity())) {
    failures.push_back({entry->first, format_number(entry->second)});
  }
  const std::uint64_t unfinished =
      run.summary.trips_started -
      std::min(run.summary.trips_started, run.summary.trips_arrived + run.summary.trips_failed);
  return side_by_side(histogram("Trip times, % of trips", times, 0) +
                      histogram("Time standing in a trip, % of trips", waits, 1)) +
         table({"", "Mean", "Median", "85 %", "95 %", "Longest"}, rows) +
         note(fmt::format("These are of the {} trips that arrived. {} failed.",
                          format_number(run.summary.trips_arrived),
                          format_number(run.summary.trips_failed)) +
              (unfinished == 0
                   ? ""
                   : fmt::format(" {} were broken off or still under way, so a short run "
                                 "shows too few of the long ones.",
                                 format_number(unfinished)))) +
         table({"What failed, and why", "Groups, or people alone"}, failures);
}

Html gauge_section(const RunResults& run) {
  std::vector<TableRow> lines;
  std::vector<TableRow> areas;
  Html charts;
  double period = 0;
  for (int index = 0; index < run.run.gauges_size(); ++index) {
    const GaugeHistory gauge(run, index);
    const proto::GaugeReadings::Reading& last = gauge.last;
    const auto crossings = static_cast<double>(last.forward() + last.backward());
    const auto speeds = static_cast<double>(last.crossing_speeds()) / 1000;
    TableRow& row = (last.is_line() ? lines : areas).emplace_back();
    row = {gauge.name, format_number(last.size()), format_number(last.forward()),
           last.is_line() ? format_number(last.backward()) : format_number(last.people())};
    if (last.is_line()) row.emplace_back(crossings > 0 ? format_number(speeds / crossings) : "");
    row.push_back(with_level_of_service(gauge, gauge.mean));
    row.push_back(with_level_of_service(gauge, gauge.peak));
    Series series{.points = gauge.values, .colour = last.is_line() ? 0U : 1U};
    series.points.emplace_back(run.seconds(), 0);
    const char* unit = last.is_line() ? ", people/m/min" : ", people/m²";
    charts += draw({gauge.name + unit, {series}, run.run.start(), true});
    period = gauge.period;
  }
  if (charts.empty()) return {};
  return table({"Line", "Length, m", "Forward", "Backward", "Speed, m/s", "Mean, people/m/min",
                "Peak"},
               lines) +
         table({"Area", "Size, m²", "Entered", "There at the end", "Mean, people/m²", "Peak"},
               areas) +
         note(fmt::format("The letters are Fruin's levels of service for walkways, from A, free, "
                          "to F, jammed. A peak is the highest mean over {}. A line that is jammed "
                          "has a low flow, so judge a queue by an area.",
                          format_seconds(period))) +
         side_by_side(charts);
}

Html clearance_section(const RunResults& run) {
  if (run.measures.exits().empty()) return {};
  std::map<std::string, const proto::Measures::Exit*> exits;
  for (const proto::Measures::Exit& exit : run.measures.exits()) {
    exits[exit.name()] = &exit;
  }
  Chart by_exit{"People who had left, by exit", {}, run.run.start()};
  std::vector<TableRow> rows;
  for (const auto* entry :
       top_entries(exits, [](const auto* item) { return item->ticks_size(); })) {
    const proto::Measures::Exit& exit = *entry->second;
    if (rows.size() < series_colours.size())
      by_exit.series.push_back(departures_at(exit, run.seconds(), rows.size()));
    rows.push_back({exit.name(), format_number(exit.ticks_size()),
                    format_seconds(seconds_of(exit.ticks(0))),
                    format_seconds(seconds_of(*exit.ticks().rbegin()))});
  }
  return side_by_side(
             draw({"People who had not yet left", {remaining_series(run)}, run.run.start()}) +
             draw(by_exit) + clearance_times(run) +
             table({"Exit", "People", "First after", "Last after"}, rows)) +
         note(fmt::format("{} of {} people left.", format_number(run.departures().size()),
                          format_number(run.total_people())));
}

}  // namespace throng::report
