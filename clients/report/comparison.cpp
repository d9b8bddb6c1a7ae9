#include "base/error.h"
#include "city/model/city_file.h"
#include "clients/json_forms.h"
#include "clients/report/report.h"
#include "clients/report/studies.h"

namespace throng::report {
namespace {

using clients::Json;

class Comparison {
 public:
  Comparison(const Path& before, const Path& after)
      : names_{title_of_runs(before), title_of_runs(after)},
        runs_{runs_in(before), runs_in(after)} {
    for (const std::size_t side : {0, 1}) {
      for (Figure& figure : figures_of(runs_.at(side))) {
        auto pair =
            std::ranges::find(pairs_, figure.key, [](const auto& any) { return any[0].key; });
        const Figure none{figure.key, figure.label};
        if (pair == pairs_.end()) pair = pairs_.insert(pair, {none, none});
        pair->at(side) = std::move(figure);
      }
    }
  }

  std::string as_page() const {
    const city::Atlas atlas(city::load_city(runs_[1].front().files.city()));
    const city::Origin other = city::load_city(runs_[0].front().files.city()).origin;
    const city::Origin& own = atlas.city().origin;
    const bool is_one_place = other.on_earth == own.on_earth && other.place.lon == own.place.lon &&
                              other.place.lat == own.place.lat;
    const Markup maps = is_one_place ? where_they_differ(runs_[0], runs_[1], atlas) : Markup();
    Markup notes;
    for (const std::string& caution : cautions()) {
      notes += note(caution);
    }
    return page(
        fmt::format("{} and {}", names_[0], names_[1]),
        Markup::of("{}<br>{}", heading(0), heading(1)),
        section("figures", "What changed", as_markup(cells()) + notes) +
            section("map", "Where",
                    maps.empty() ? note("The two are not on like maps, so none is drawn.") : maps) +
            section("day", "Over time", charts_of({{"A", &runs_[0]}, {"B", &runs_[1]}})) +
            section("repeat-a", "To repeat A", provenance(runs_[0].front())) +
            section("repeat-b", "To repeat B", provenance(runs_[1].front())) +
            credit_for(atlas.city()));
  }

  std::string as_lines() const {
    return fmt::format("{}\n{}\n\n{}\n{}\n", heading(0), heading(1), as_text(cells()),
                       fmt::join(cautions(), "\n"));
  }

  Json as_json() const {
    const auto or_null = [](const std::optional<double>& value) {
      return value ? Json(*value) : Json();
    };
    Json all = Json::object();
    for (const auto& pair : pairs_) {
      Json& entry = all[pair[0].key];
      for (const auto& [name, figure] : {std::pair{"a", &pair[0]}, {"b", &pair[1]}}) {
        entry[name] = {{"mean", figure->values.empty() ? Json() : Json(figure->mean())},
                       {"spread", or_null(figure->spread())},
                       {"runs", figure->values.size()}};
      }
      const std::optional<Difference> change = difference_in(pair);
      entry["change"] = change ? Json(change->amount) : Json();
      entry["margin"] = change ? or_null(change->margin) : Json();
      entry["beyond_chance"] = change && change->margin ? Json(change->is_beyond_chance()) : Json();
    }
    return all;
  }

 private:
  using Pair = std::array<Figure, 2>;

  static std::string title_of_runs(const Path& directory) {
    if (!std::filesystem::is_directory(directory))
      throw InputError("{}: is not a run directory", directory.string());
    return title_of(directory);
  }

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

  std::vector<std::string> cautions() const {
    std::vector<std::string> all{
        has_seeds() ? "After a mean, ± is the standard deviation between seeds. After a change, it "
                      "is the 95 % confidence "
                      "interval, so about one figure in twenty is beyond chance by chance."
                    : "One run cannot tell a change from chance. Run each with --seeds 1..10."};
    const Findings& first = runs_[0].front();
    if (!cover_the_time_of(first, runs_[0]) || !cover_the_time_of(first, runs_[1]))
      all.emplace_back(unlike_times);
    return all;
  }

  std::string cell_for(const Pair& pair, std::size_t side) const {
    const Figure& figure = pair.at(side);
    if (figure.values.empty()) return "none";
    return spelt(figure.mean()) + (figure.spread() ? " ± " + spelt(*figure.spread()) : "") +
           shortfall_of(figure, runs_.at(side));
  }

  Cells cells() const {
    Cells all{{"", "A", "B", "Change", "%", "Beyond chance?"}};
    for (const Pair& pair : pairs_) {
      const std::optional<Difference> change = difference_in(pair);
      if (change && pair[0].mean() == 0 && pair[1].mean() == 0) continue;
      std::vector<std::string>& row =
          all.emplace_back(std::vector{pair[0].label, cell_for(pair, 0), cell_for(pair, 1)});
      if (!change) continue;
      const std::string sign = change->amount > 0 ? "+" : "";
      row.push_back(sign + spelt(change->amount) +
                    (change->margin ? " ± " + spelt(*change->margin) : ""));
      row.push_back(pair[0].mean() == 0
                        ? ""
                        : sign + spelt(std::round(1000 * change->amount / pair[0].mean()) / 10));
      row.emplace_back(!change->margin ? "" : change->is_beyond_chance() ? "yes" : "no");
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

std::string compare(const Path& before, const Path& after, const Path& page_file, Form form) {
  const Comparison comparison(before, after);
  write_file_atomically(page_file, comparison.as_page());
  return form == Form::json ? comparison.as_json().dump(2) + "\n" : comparison.as_lines();
}

}  // namespace throng::report
