// The pages for one run, and for several seeds.

#include "clients/report/report.h"

#include "base/text.h"
#include "city/model/city_file.h"
#include "clients/report/studies.h"

namespace throng::report {
namespace {

Markup headlines(const Runs& runs) {
  constexpr std::array<std::string_view, 7> keys{"people",        "trips_arrived", "trip_time",
                                                 "wait",          "peak_density",  "standstills",
                                                 "clearance_time"};
  Markup tiles;
  for (const Figure& figure : figures_of(runs)) {
    if (std::ranges::count(keys, figure.key) == 0) continue;
    const bool is_a_time = figure.label.ends_with(", s");
    tiles += Markup::of(R"(<div id="{}"><b>{}</b>{}</div>)", "total-" + figure.key,
                        is_a_time ? spelt_duration(figure.mean()) : spelt(figure.mean()),
                        figure.label.substr(0, figure.label.size() - (is_a_time ? 3 : 0)) +
                            shortfall_of(figure, runs));
  }
  return Markup::of("<div class=\"tiles\">{}</div>\n", tiles);
}

std::string page_of_one(const Runs& runs) {
  const Findings& run = runs.front();
  const city::Atlas atlas(city::load_city(run.files.city()));
  return page(title_of(run.files.directory), describe(runs),
              headlines(runs) + where_people_were(run, atlas) +
                  section("day", "Over time", over_the_day(run)) +
                  section("trips", "Trips and waits", trips_and_waits(run)) +
                  section("gauges", "Counting lines and areas", lines_and_areas(run)) +
                  section("clearance", "Clearance", clearance(run)) + objects_and_buses(run) +
                  section("repeat", "To repeat it", provenance(run)) + credit_for(atlas.city()));
}

Cells means_and_spreads(const Runs& runs) {
  Cells cells{{"", "Mean", "Spread", "Least", "Most"}};
  for (const Figure& figure : figures_of(runs)) {
    const auto [least, most] = std::ranges::minmax(figure.values | std::views::values);
    if (most > 0 || figure.key == "trips_failed")
      cells.push_back({figure.label + shortfall_of(figure, runs), spelt(figure.mean()),
                       figure.spread() ? spelt(*figure.spread()) : "", spelt(least), spelt(most)});
  }
  return cells;
}

std::string page_of_seeds(const Path& directory, const Runs& runs) {
  std::vector<TableRow> rows;
  for (const Findings& run : runs) {
    rows.push_back({Markup::of(R"(<a href="{0}/report.html">{0}</a>)",
                               run.files.directory.filename().string()),
                    Markup::of("<code>{}</code>", run.summary.state_hash)});
  }
  return page(
      title_of(directory), describe(runs),
      headlines(runs) +
          section("figures", "Means and spreads",
                  as_markup(means_and_spreads(runs)) +
                      note("The spread is the standard deviation between seeds.") +
                      (cover_the_time_of(runs.front(), runs) ? Markup() : note(unlike_times))) +
          section("day", "Over time", charts_of({{"", &runs}})) +
          section("runs", "The runs", table({"Run", "State at the end"}, rows, 2)));
}

}  // namespace

std::string write_report(const Path& directory) {
  const Runs runs = runs_in(directory);
  const bool has_seeds = runs.front().files.directory != directory;
  write_file_atomically(proto::RunFiles{directory}.report(),
                        has_seeds ? page_of_seeds(directory, runs) : page_of_one(runs));
  return has_seeds ? as_text(means_and_spreads(runs)) : "";
}

}  // namespace throng::report
