// The pages for one run, and for several seeds.

#include "clients/report/report.h"

#include <ranges>

#include "city/model/city_file.h"
#include "clients/report/map_sections.h"
#include "clients/report/multi_run.h"
#include "clients/report/run_sections.h"
#include "proto/storage/stored_files.h"

namespace throng::report {
namespace {

constexpr proto::OutputKind report_output{.name = "a report",
                                          .signature = page_signature,
                                          .phrase = "</header>\n<div class=\"tiles\">",
                                          .name_in_a_run = "report.html"};

Html headline_tiles(const Runs& runs) {
  constexpr std::array keys{"people",       "trips_arrived", "trip_time",     "wait",
                            "peak_density", "standstills",   "clearance_time"};
  Html tiles;
  for (const Metric& metric : metrics_of(runs)) {
    if (std::ranges::count(keys, metric.key) == 0) continue;
    const bool is_a_time = metric.label.ends_with(", s");
    tiles += Html::of(R"(<div id="{}"><b>{}</b>{}</div>)", "total-" + metric.key,
                      is_a_time ? format_seconds(metric.mean()) : format_number(metric.mean()),
                      metric.label.substr(0, metric.label.size() - (is_a_time ? 3 : 0)) +
                          coverage_suffix(metric, runs));
  }
  return Html::of("<div class=\"tiles\">{}</div>\n", tiles);
}

std::string single_run_page(const Runs& runs) {
  const RunResults& run = runs.front();
  const city::Atlas atlas(city::load_city(run.files.city()));
  return page(title_of(run.files.directory), describe(runs),
              headline_tiles(runs) + section("errors", "Errors", errors_of(runs)) +
                  section("walking", "Changed walking parameters", changed_walking(runs)) +
                  map_sections(run, atlas) + run_sections(run) +
                  section("repeat", "To repeat it", provenance(run)) +
                  map_attribution(atlas.city()));
}

TextTable statistics_table(const Runs& runs) {
  TextTable cells{{"", "Mean", "Spread", "Least", "Most"}};
  for (const Metric& metric : metrics_of(runs)) {
    const auto [min, max] = std::ranges::minmax(metric.values | std::views::values);
    if (max > 0 || metric.key == "trips_failed")
      cells.push_back(
          {metric.label + coverage_suffix(metric, runs), format_number(metric.mean()),
           metric.standard_deviation() ? format_number(*metric.standard_deviation()) : "",
           format_number(min), format_number(max)});
  }
  return cells;
}

std::string multi_seed_page(const Path& directory, const Runs& runs) {
  std::vector<TableRow> rows;
  for (const RunResults& run : runs) {
    rows.push_back(
        {Html::of(R"(<a href="{0}/report.html">{0}</a>)", run.files.directory.filename().string()),
         Html::of("<code>{}</code>", run.summary.state_hash)});
  }
  Html figures = as_html(statistics_table(runs));
  figures += note("The spread is the standard deviation between seeds.");
  if (!cover_same_period(runs.front(), runs)) figures += note(different_periods_note);
  return page(title_of(directory), describe(runs),
              headline_tiles(runs) + section("errors", "Errors", errors_of(runs)) +
                  section("walking", "Changed walking parameters", changed_walking(runs)) +
                  section("figures", "Means and spreads", figures) +
                  section("day", "Over time", charts_of({{"", &runs}})) +
                  section("runs", "The runs", table({"Run", "State at the end"}, rows, 2)));
}

}  // namespace

proto::OutputFile claim_report(proto::OutputGuard& guard, const Path& directory, bool overwrite) {
  return guard.claim_in(directory, report_output.name_in_a_run, report_output, overwrite);
}

std::string write_report(const Path& directory, const proto::OutputFile& file) {
  const Runs runs = load_runs(directory);
  const bool has_seeds = runs.front().files.directory != directory;
  file.write(has_seeds ? multi_seed_page(directory, runs) : single_run_page(runs));
  return has_seeds ? as_text(statistics_table(runs)) : "";
}

std::string write_report(const Path& directory, bool overwrite) {
  // This reports a directory without a run, or brings back one that a kill has left aside.
  if (proto::files_of_runs(directory).empty()) proto::read_spec({directory});
  std::vector<Path> inputs = proto::files_of_runs(directory);
  std::erase(inputs, proto::RunFiles{directory}.report());
  proto::OutputGuard guard(std::move(inputs));
  return write_report(directory, claim_report(guard, directory, overwrite));
}

void write_report_at_end(const Path& directory, bool overwrite) {
  Runs runs;
  runs.emplace_back(directory);
  proto::OutputGuard guard;
  claim_report(guard, directory, overwrite).write(single_run_page(runs));
}

}  // namespace throng::report
