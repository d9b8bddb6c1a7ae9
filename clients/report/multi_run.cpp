#include "clients/report/multi_run.h"

#include "base/text.h"
#include "clients/report/time_sections.h"

namespace throng::report {

Html as_html(const TextTable& cells) {
  std::vector<TableRow> rows;
  for (const std::vector<std::string>& row : std::span(cells).subspan(1)) {
    rows.emplace_back(row.begin(), row.end());
  }
  return table({cells.front().begin(), cells.front().end()}, rows);
}

std::string as_text(const TextTable& cells) {
  const auto width_of = [](const std::string& text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
  };
  std::vector<std::ptrdiff_t> widths(cells.front().size());
  for (const std::vector<std::string>& row : cells) {
    std::ranges::transform(row, widths, widths.begin(), [&](const auto& cell, auto width) {
      return std::max(width, width_of(cell));
    });
  }
  std::string text;
  for (const std::vector<std::string>& row : cells) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - width_of(row[column]), ' ');
      text += column == 0 ? row[column] + padding : "  " + padding + row[column];
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return printable(text);
}

std::string title_of(const Path& directory) {
  return std::filesystem::canonical(directory).filename().string();
}

std::string describe(const Runs& runs) {
  const RunResults& first = runs.front();
  return fmt::format("{} from {}, with {}", format_seconds(first.seconds()),
                     format_time_of_day(first.run.start()).substr(0, 5),
                     runs.size() == 1 ? fmt::format("seed {}", first.run.seed())
                                      : fmt::format("{} seeds", runs.size()));
}

std::string coverage_suffix(const Metric& metric, const Runs& runs) {
  if (metric.values.empty() || metric.values.size() == runs.size()) return "";
  return fmt::format(" (in {} of {})", metric.values.size(), runs.size());
}

bool cover_same_period(const RunResults& one, const Runs& runs) {
  return std::ranges::all_of(runs, [&](const RunResults& item) {
    return item.seconds() == one.seconds() && item.run.start() == one.run.start();
  });
}

Html map_attribution(const city::City& city) {
  return city.origin.is_georeferenced
             ? note("A map from OpenStreetMap is © OpenStreetMap contributors, under the ODbL.")
             : Html();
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
    std::vector<const proto::Measures::Tally*> tallies;
    for (const RunResults& run : *runs) {
      const std::string label = tallies.empty() ? name : "";
      outdoors.series.push_back({label, outdoors_series(run).points, colour, runs->size() > 1});
      remaining.series.push_back({label, remaining_series(run).points, colour, runs->size() > 1});
      tallies.push_back(&run.measures.trip_times());
    }
    times.series.push_back({name, duration_histogram(tallies, max_seconds).points, colour});
  }
  const bool are_alike =
      std::ranges::equal(outdoors.series, remaining.series, {}, &Series::points, &Series::points);
  return side_by_side((has_any_left && are_alike ? Html() : draw(outdoors)) +
                      (has_any_left ? draw(remaining) : Html()) + draw(times));
}

}  // namespace throng::report
