#include "clients/report/comparison.h"

#include "city/model/city_file.h"
#include "clients/json_output.h"
#include "clients/report/map_sections.h"
#include "clients/report/multi_run.h"
#include "clients/report/run_sections.h"

namespace throng::report {
namespace {

using clients::Json;

constexpr proto::OutputKind comparison_output{
    .name = "a comparison",
    .signature = page_signature,
    .phrase = "</header>\n<section id=\"figures\"><h2>What changed</h2>"};

std::string with_margin(double value, std::optional<double> margin) {
  return format_number(value) + (margin ? " ± " + format_number(*margin) : "");
}

class Comparison {
 public:
  Comparison(const Path& before, const Path& after)
      : names_{title_of(before), title_of(after)}, runs_{load_runs(before), load_runs(after)} {
    for (const std::size_t side : {0, 1}) {
      for (Metric& metric : metrics_of(runs_.at(side))) {
        auto pair = std::ranges::find(pairs_, metric.key, [](Pair& item) { return item[0].key; });
        const Metric none{metric.key, metric.label};
        if (pair == pairs_.end()) pair = pairs_.insert(pair, {none, none});
        pair->at(side) = std::move(metric);
      }
    }
  }

  std::string as_page() const {
    const city::Atlas atlas(city::load_city(runs_[1].front().files.city()));
    const city::Origin other = city::load_city(runs_[0].front().files.city()).origin;
    const city::Origin& own = atlas.city().origin;
    const bool is_same_origin = other.is_georeferenced == own.is_georeferenced &&
                                other.lon_lat.lon == own.lon_lat.lon &&
                                other.lon_lat.lat == own.lon_lat.lat;
    const Html maps = is_same_origin ? difference_maps(runs_[0], runs_[1], atlas) : Html();
    Html figures = as_html(cells());
    std::ranges::for_each(caveats(), [&](const std::string& caveat) { figures += note(caveat); });
    return page(
        fmt::format("{} and {}", names_[0], names_[1]),
        Html::of("{}<br>{}", heading(0), heading(1)),
        section("figures", "What changed", figures) +
            section("errors-a", "Errors in A", errors_of(runs_[0])) +
            section("errors-b", "Errors in B", errors_of(runs_[1])) +
            section("walking-a", "Changed walking parameters in A", changed_walking(runs_[0])) +
            section("walking-b", "Changed walking parameters in B", changed_walking(runs_[1])) +
            section("map", "Where",
                    maps.empty() ? note("The two are not on like maps, so none is drawn.") : maps) +
            section("day", "Over time", charts_of({{"A", &runs_[0]}, {"B", &runs_[1]}})) +
            section("repeat-a", "To repeat A", provenance(runs_[0].front())) +
            section("repeat-b", "To repeat B", provenance(runs_[1].front())) +
            map_attribution(atlas.city()));
  }

  std::string as_plain_text() const {
    return fmt::format("{}\n{}\n\n{}\n{}\n", heading(0), heading(1), as_text(cells()),
                       fmt::join(caveats(), "\n"));
  }

  Json as_json() const {
    const auto or_null = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
    Json all = Json::object();
    for (const auto& pair : pairs_) {
      Json& entry = all[pair[0].key];
      for (const auto& [name, metric] : {std::pair{"a", &pair[0]}, {"b", &pair[1]}}) {
        entry[name] = {{"mean", metric->values.empty() ? Json() : Json(metric->mean())},
                       {"spread", or_null(metric->standard_deviation())},
                       {"runs", metric->values.size()}};
      }
      const std::optional<Difference> change = difference_in(pair);
      entry["change"] = change ? Json(change->amount) : Json();
      entry["margin"] = change ? or_null(change->margin) : Json();
      entry["beyond_chance"] = change && change->margin ? Json(change->is_significant()) : Json();
    }
    return all;
  }

 private:
  using Pair = std::array<Metric, 2>;

  /// Returns nullopt if any run lacks the metric, because such runs are often the worst.
  std::optional<Difference> difference_in(const Pair& pair) const {
    if (pair[0].values.size() < runs_[0].size() || pair[1].values.size() < runs_[1].size())
      return std::nullopt;
    return Difference(pair[0], pair[1]);
  }

  bool has_seeds() const { return runs_[0].size() > 1 && runs_[1].size() > 1; }

  std::string heading(std::size_t side) const {
    return fmt::format("{} is {}: {}", "AB"[side], names_.at(side), describe(runs_.at(side)));
  }

  std::vector<std::string> caveats() const {
    std::vector<std::string> all{
        has_seeds() ? "After a mean, ± is the standard deviation between seeds. After a change, it "
                      "is the 95 % confidence interval, so about one figure in twenty is beyond "
                      "chance by chance."
                    : "One run cannot tell a change from chance. Run each with --seeds 1..10."};
    const RunResults& first = runs_[0].front();
    if (!cover_same_period(first, runs_[0]) || !cover_same_period(first, runs_[1]))
      all.emplace_back(different_periods_note);
    return all;
  }

  std::string cell_for(const Pair& pair, std::size_t side) const {
    const Metric& metric = pair.at(side);
    if (metric.values.empty()) return "none";
    return with_margin(metric.mean(), metric.standard_deviation()) +
           coverage_suffix(metric, runs_.at(side));
  }

  TextTable cells() const {
    TextTable all{{"", "A", "B", "Change", "%", "Beyond chance?"}};
    for (const Pair& pair : pairs_) {
      const std::optional<Difference> change = difference_in(pair);
      if (change && pair[0].mean() == 0 && pair[1].mean() == 0) continue;
      std::vector<std::string>& row =
          all.emplace_back(std::vector{pair[0].label, cell_for(pair, 0), cell_for(pair, 1)});
      if (!change) continue;
      const std::string sign = change->amount > 0 ? "+" : "";
      row.push_back(sign + with_margin(change->amount, change->margin));
      const double base = pair[0].mean();
      row.push_back(
          base == 0 ? "" : sign + format_number(std::round(1000 * change->amount / base) / 10));
      row.emplace_back(!change->margin ? "" : change->is_significant() ? "yes" : "no");
    }
    for (std::vector<std::string>& row : all) {
      row.resize(has_seeds() ? 6 : 5);
    }
    return all;
  }

  std::array<std::string, 2> names_;
  std::array<Runs, 2> runs_;
  std::vector<Pair> pairs_;
};

}  // namespace

proto::OutputFile claim_comparison(proto::OutputGuard& guard, const Path& path, const Path& folder,
                                   bool overwrite) {
  return path.empty() ? guard.claim_in(folder, "compare.html", comparison_output, overwrite)
                      : guard.claim(path, comparison_output, overwrite);
}

std::string compare(const Path& before, const Path& after, const proto::OutputFile& page_file,
                    bool as_json) {
  const Comparison comparison(before, after);
  page_file.write(comparison.as_page());
  return as_json ? comparison.as_json().dump(2) + "\n" : comparison.as_plain_text();
}

}  // namespace throng::report
