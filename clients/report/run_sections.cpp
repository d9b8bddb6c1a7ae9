#include "clients/report/run_sections.h"

#include <fmt/ranges.h>

#include "agentlib/core/walking_parameters.h"
#include "base/bytes.h"
#include "base/crowd_pressure.h"
#include "base/text.h"
#include "city/model/calendar.h"
#include "clients/report/charts.h"
#include "proto/files.pb.h"
#include "proto/message.h"
#include "proto/rbbs.pb.h"
#include "proto/storage/stored_journal.h"

namespace throng::report {
namespace {

using Row = proto::Measures::Row;
using Tally = proto::Measures::Tally;
using Points = std::vector<std::pair<double, double>>;

Points counts_over_time(const RunResults& run, auto count) {
  Points points;
  for (const Row* row : run.rows()) {
    points.emplace_back(seconds_of(row->tick()), std::invoke(count, *row));
  }
  return points;
}

auto remaining_in(const Row& row) {
  return row.outdoors() + row.indoors();
}

/// Returns the percentage of trips in each bin of duration.
Points duration_histogram(const std::vector<const Tally*>& tallies, double max_seconds) {
  const double width = round_time_step(max_seconds, 40);
  std::vector<double> bars(static_cast<std::size_t>(max_seconds / width) + 1);
  double total = 0;
  for (const Tally* tally : tallies) {
    for (int index = 0; index < tally->seconds_size(); ++index) {
      const auto count = static_cast<double>(tally->counts(index));
      const auto bar = static_cast<std::size_t>(tally->seconds(index) / width);
      bars[std::min(bar, bars.size() - 1)] += count;
      total += count;
    }
  }
  Points points;
  for (std::size_t bar = 0; total > 0 && bar <= bars.size(); ++bar) {
    points.emplace_back(static_cast<double>(bar) * width,
                        bar < bars.size() ? 100 * bars[bar] / total : 0);
  }
  return points;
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

Html population_section(const RunResults& run) {
  const Row& busiest = run.measures.busiest();
  if (run.summary.people == 0) return {};
  const Series outdoors{"", counts_over_time(run, &Row::outdoors)};
  const Series indoors{"", counts_over_time(run, &Row::indoors), 2};
  const bool has_indoors =
      std::ranges::any_of(indoors.points, [](const auto& item) { return item.second > 0; });
  Html charts = draw({"People outdoors", {outdoors}, run.run.start()});
  if (has_indoors) charts += draw({"People in buildings", {indoors}, run.run.start()});
  return side_by_side(charts) +
         note(fmt::format("The most outdoors were {}, at {}.", format_number(busiest.outdoors()),
                          run.clock_at(busiest.tick())));
}

Html trip_section(const RunResults& run) {
  if (run.summary.trips_started == 0) return {};
  const Tally& times = run.measures.trip_times();
  const Tally& waits = run.measures.waits();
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
  for (const auto& [reason, count] : top_entries(run.event_totals.failures, std::identity())) {
    failures.push_back({reason, format_number(count)});
  }
  const auto finished = run.summary.trips_arrived + run.summary.trips_failed;
  std::string counts = fmt::format("These are of the {} trips that arrived. {} failed.",
                                   format_number(run.summary.trips_arrived),
                                   format_number(run.summary.trips_failed));
  if (run.summary.trips_started > finished)
    counts += " " + format_number(run.summary.trips_started - finished) +
              " were broken off or still under way, so a short run shows too few of the long ones.";
  const auto histogram = [](const char* title, const Tally& tally, std::size_t colour) {
    const Points bars = duration_histogram({&tally}, quantile_of(tally, 0.995).value_or(0));
    return draw({.title = title, .series = {{"", bars, colour}}, .has_bars = true});
  };
  return side_by_side(histogram("Trip times, % of trips", times, 0) +
                      histogram("Time standing in a trip, % of trips", waits, 1)) +
         table({"", "Mean", "Median", "85 %", "95 %", "Longest"}, rows) + note(counts) +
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

Html pressure_section(const RunResults& run) {
  std::vector<TableRow> rows;
  Html charts;
  for (int index = 0; index < run.run.gauges_size(); ++index) {
    const GaugeHistory gauge(run, index);
    if (!gauge.peak_pressure || !gauge.turbulent_seconds) continue;
    rows.push_back({gauge.name, format_number(*gauge.peak_pressure),
                    format_seconds(*gauge.turbulent_seconds)});
    if (*gauge.peak_pressure == 0) continue;
    const Series threshold{
        "Turbulence begins", {{0, turbulent_pressure}, {run.seconds(), turbulent_pressure}}, 1};
    charts += draw({gauge.name + ", 1/s²", {{"", gauge.pressures}, threshold}, run.run.start()});
  }
  if (rows.empty()) return {};
  return table({"Area", "Peak, 1/s²", fmt::format("Time above {}", turbulent_pressure)}, rows) +
         note(fmt::format("Crowd pressure is the local density times the variance of the local "
                          "velocity. It is not a force, and counts only from {} people a square "
                          "metre. Above {}, a crowd has been seen to turn turbulent. These are "
                          "the highest values in each area, read every {}.",
                          min_pressure_density, turbulent_pressure,
                          format_seconds(seconds_of(run.measures.interval())))) +
         side_by_side(charts);
}

Html clearance_section(const RunResults& run) {
  if (run.measures.exits().empty()) return {};
  std::map<std::string, proto::Measures::Exit> exits;
  for (const proto::Measures::Exit& exit : run.measures.exits()) {
    exits[exit.name()] = exit;
  }
  Chart by_exit{"People who had left, by exit", {}, run.run.start()};
  std::vector<TableRow> rows;
  for (const auto& [name, exit] :
       top_entries(exits, [](auto& item) { return item.ticks_size(); })) {
    if (rows.size() < series_colours.size())
      by_exit.series.push_back(departures_at(exit, run.seconds(), rows.size()));
    rows.push_back({name, format_number(exit.ticks_size()),
                    format_seconds(seconds_of(exit.ticks(0))),
                    format_seconds(seconds_of(*exit.ticks().rbegin()))});
  }
  const Series remaining{"", counts_over_time(run, remaining_in)};
  return side_by_side(draw({"People who had not yet left", {remaining}, run.run.start()}) +
                      draw(by_exit) + clearance_times(run) +
                      table({"Exit", "People", "First after", "Last after"}, rows)) +
         note(fmt::format("{} of {} people left.", format_number(run.departures().size()),
                          format_number(run.total_people())));
}

Html code(const std::string& text) {
  return Html::of("<code>{}</code>", text);
}

/// Lists the entries with the highest scores. Each of `columns` picks a count from an entry.
Html busiest(TableRow headings, const auto& totals, auto score, auto... columns) {
  std::vector<TableRow> rows;
  for (const auto& [name, total] : top_entries(totals, score)) {
    rows.push_back({name, format_number(std::invoke(columns, total))...});
  }
  if (totals.size() > rows.size())
    headings[0] += ": the busiest of " + format_number(totals.size());
  return table(headings, rows);
}

/// Lists the user's rule, mind and object files that are stored in the run.
Html inputs_of(const proto::RunSpec& run) {
  Html all;
  const auto add = [&](const std::string& path, const std::string& bytes) {
    if (!is_stock(path))
      all += Html::of("{} {}<br>", code(format_hash(hash_bytes(bytes))),
                      Path(path).filename().string());
  };
  for (const proto::RuleFile& file : run.rule_files()) {
    add(file.path(), file.text());
  }
  const auto add_file = [&](const proto::ObjectFile& file) { add(file.path(), file.bytes()); };
  std::ranges::for_each(run.mind_files(), add_file);
  std::ranges::for_each(run.object_files(), add_file);
  return all;
}

}  // namespace

Html run_sections(const RunResults& run) {
  using Line = EventTotals::BusLine;
  using Stop = EventTotals::BusStop;
  const EventTotals& all = run.event_totals;
  const auto line_score = [](const Line& line) { return std::pair(line.boarded, line.calls); };
  const auto stop_score = [](const Stop& stop) { return stop.boarded + stop.alighted; };
  const Html objects = busiest({"Object", "Uses"}, all.uses, std::identity(), std::identity());
  const Html lines = busiest({"Line", "Calls at stops", "Riders", "Most aboard"}, all.lines,
                             line_score, &Line::calls, &Line::boarded, &Line::max_riders);
  const Html stops = busiest({"Stop", "Got on", "Got off"}, all.stops, stop_score, &Stop::boarded,
                             &Stop::alighted);
  return section("day", "Over time", population_section(run)) +
         section("trips", "Trips and waits", trip_section(run)) +
         section("gauges", "Counting lines and areas", gauge_section(run)) +
         section("pressure", "Crowd pressure", pressure_section(run)) +
         section("clearance", "Clearance", clearance_section(run)) +
         section("objects", "Objects", side_by_side(objects)) +
         section("buses", "Buses", side_by_side(lines + stops));
}

Html errors_of(const Runs& runs) {
  constexpr std::size_t max_causes = 50;
  constexpr std::size_t max_names = 5;
  std::vector<TableRow> rows;
  std::size_t causes = 0;
  for (const RunResults& run : runs) {
    for (const EventTotals::Error& error : run.event_totals.errors) {
      if (++causes > max_causes) continue;
      const auto shown = static_cast<std::ptrdiff_t>(std::min(error.who.size(), max_names));
      std::string who =
          fmt::to_string(fmt::join(error.who.begin(), std::next(error.who.begin(), shown), ", "));
      if (error.who.size() > max_names)
        who += fmt::format(" and {} more", format_number(error.who.size() - max_names));
      std::string when = run.clock_at(error.first_at);
      if (runs.size() > 1) when += fmt::format(", seed {}", run.run.seed());
      rows.push_back({who, when, error.why, format_number(error.count)});
    }
  }
  if (rows.empty()) return {};
  std::string text = "What failed did not act as it was meant to, so the results may be unsound.";
  if (causes > max_causes)
    text += fmt::format(" These are the first {} of {} causes.", max_causes, format_number(causes));
  return table({"What failed", "First at", "Why", "Times"}, rows, 3) + note(text);
}

Html changed_walking(const Runs& runs) {
  const auto parameters = agentlib::walking_parameter_table();
  std::vector<TableRow> rows;
  for (const proto::WalkingValue& given : runs.front().run.walking()) {
    const auto known =
        std::ranges::find(parameters, given.name(), &agentlib::WalkingParameter::name);
    if (known != parameters.end() && known->standard == given.value()) continue;
    rows.push_back({code(given.name()), fmt::to_string(given.value()),
                    known != parameters.end() ? fmt::to_string(known->standard) : ""});
  }
  if (rows.empty()) return {};
  return table({"Parameter", "In this run", "As validated"}, rows) +
         note(
             "The scenario changes the walking model, whose validation holds only for the "
             "standard values.");
}

Html provenance(const RunResults& run) {
  constexpr std::size_t max_orders = 50;
  std::vector<TableRow> orders;
  std::size_t commands = 0;
  std::string city_hash;
  const proto::StoredJournal journal = proto::read_journal(run.files, run.run);
  Html losses;
  for (const proto::JournalEntry& entry : journal.entries) {
    if (entry.has_city_hash()) city_hash = format_hash(entry.city_hash());
    if (entry.has_loss()) losses += note(entry.loss().description() + ".");
    if (!entry.has_command() || ++commands > max_orders) continue;
    const proto::Post& post = entry.command();
    const bool is_sentence = post.type() == proto::type_of<proto::Sentence>();
    orders.push_back({std::to_string(entry.tick()),
                      is_sentence ? code(proto::parse<proto::Sentence>(post.payload()).text())
                                  : Html(post.type())});
  }
  std::string command = "throng";
  for (const std::string& word : run.run.command()) {
    command += " " + shell_quote(word);
  }
  std::vector<TableRow> rows{
      {"Command", code(command)},
      {"Program", "Throng " + run.run.version()},
      {"Seed", std::to_string(run.run.seed())},
      {"Ticks", std::to_string(run.measures.last().tick())},
      {"City", code(city_hash) + " " + Path(run.run.city_file()).filename().string()},
      {"State at the end", code(run.summary.state_hash)}};
  if (!run.run.date().empty())
    rows.push_back({"Date", city::describe_date(city::parse_date(run.run.date()))});
  if (const Html inputs = inputs_of(run.run); !inputs.empty())
    rows.push_back({"Rules, minds and objects", inputs});
  const std::string some =
      fmt::format("The first {} of {} commands", max_orders, format_number(commands));
  return table({}, rows, 2) +
         table({"Tick", commands > max_orders ? some : "Command from outside"}, orders, 2) +
         losses +
         note("Its directory holds all of its input. " + code("throng replay DIR") +
              " runs it again, on any number of threads, and says whether each tick is the same.");
}

Html charts_of(const std::vector<std::pair<std::string, const Runs*>>& sets) {
  const Tick start = sets.front().second->front().run.start();
  Chart outdoors{"People outdoors", {}, start};
  Chart remaining{"People who had not yet left", {}, start};
  Chart times{.title = "Trip times, % of trips", .has_bars = true};
  double max_seconds = 0;
  bool has_any_left = false;
  for (const auto& [name, runs] : sets) {
    for (const RunResults& run : *runs) {
      max_seconds =
          std::max(max_seconds, quantile_of(run.measures.trip_times(), 0.995).value_or(0));
      has_any_left = has_any_left || !run.measures.exits().empty();
    }
  }
  for (std::size_t colour = 0; colour < sets.size(); ++colour) {
    const auto& [name, runs] = sets[colour];
    std::vector<const Tally*> tallies;
    const bool is_faint = runs->size() > 1;
    for (const RunResults& run : *runs) {
      const std::string label = tallies.empty() ? name : "";
      outdoors.series.push_back({label, counts_over_time(run, &Row::outdoors), colour, is_faint});
      remaining.series.push_back({label, counts_over_time(run, remaining_in), colour, is_faint});
      tallies.push_back(&run.measures.trip_times());
    }
    times.series.push_back({name, duration_histogram(tallies, max_seconds), colour});
  }
  const bool are_alike =
      std::ranges::equal(outdoors.series, remaining.series, {}, &Series::points, &Series::points);
  return side_by_side((has_any_left && are_alike ? Html() : draw(outdoors)) +
                      (has_any_left ? draw(remaining) : Html()) + draw(times));
}

}  // namespace throng::report
