#include "agentlib/territories.h"

#include <map>

namespace throng::agentlib {
namespace {

/// Far beyond the range of any city.
constexpr Row beyond_all_rows = CellKey::row_step * 7 / 8;

double people_in(const Load& load) {
  double people = 0;
  for (const auto& [row, count] : load.rows) {
    people += count;
  }
  return people;
}

/// Each rank's cost per person, relative to the mean. It is higher in crowds or on a slow host.
std::vector<double> costs_of(std::span<const Load> loads) {
  constexpr double least_measurable_seconds = 0.05;
  /// Timings are noisy, so this limits how far one report can move a border.
  constexpr double widest_spread = 1.4;
  double people = 0;
  double seconds = 0;
  for (const Load& load : loads) {
    people += people_in(load);
    seconds += load.seconds;
  }
  std::vector<double> costs;
  for (const Load& load : loads) {
    const bool is_measured = load.seconds > least_measurable_seconds && !load.rows.empty();
    costs.push_back(is_measured ? std::clamp(load.seconds / people_in(load) * people / seconds,
                                             1 / widest_spread, widest_spread)
                                : 1);
  }
  return costs;
}

}  // namespace

std::pair<Row, Row> Territories::rows_of(Rank rank) const {
  const auto start_of = [&](std::size_t index) {
    return index == 0 ? 0 : index <= borders_.size() ? borders_[index - 1] : beyond_all_rows;
  };
  return {start_of(rank), start_of(rank + 1)};
}

std::optional<Territories> Territories::rebalanced(std::span<const Load> loads) const {
  constexpr double tolerance = 1.02;
  const std::vector<double> costs = costs_of(loads);
  std::map<Row, double> work;
  double total = 0;
  double most = 0;
  for (std::size_t rank = 0; rank < loads.size(); ++rank) {
    for (const auto& [row, people] : loads[rank].rows) {
      work[row] += people * costs[rank];
    }
    total += people_in(loads[rank]) * costs[rank];
    most = std::max(most, people_in(loads[rank]) * costs[rank]);
  }
  const double share = total / static_cast<double>(loads.size());
  if (most <= share * tolerance) return std::nullopt;

  Territories even;
  auto next = work.begin();
  double behind = 0;
  for (std::size_t rank = 1; rank < loads.size(); ++rank) {
    for (; next != work.end() && behind + next->second / 2 < share * static_cast<double>(rank);
         ++next) {
      behind += next->second;
    }
    const Row wanted = next == work.end() ? work.rbegin()->first + 1 : next->first;
    even.borders_.push_back(rank == 1 ? wanted
                                      : std::max(wanted, even.borders_.back() + rows_in_a_strip));
  }
  return even.borders_ == borders_ ? std::nullopt : std::optional(even);
}

}  // namespace throng::agentlib
