#include "agentlib/partition/partition.h"

#include <map>
#include <numeric>

namespace throng::agentlib {
namespace {

/// Far beyond the range of any city.
constexpr Row beyond_all_rows = CellKey::row_step * 7 / 8;

double people_in(const RankLoad& load) {
  const auto add = [](double sum, const auto& row) { return sum + row.second; };
  return std::accumulate(load.rows.begin(), load.rows.end(), 0.0, add);
}

/// Each rank's cost per person, relative to the mean. It is higher in crowds or on a slow host.
std::vector<double> costs_of(std::span<const RankLoad> loads) {
  constexpr double min_measurable_seconds = 0.05;
  /// Timings are noisy, so this limits how far one report can move a border.
  constexpr double max_cost_ratio = 1.4;
  double people = 0;
  double seconds = 0;
  for (const RankLoad& load : loads) {
    people += people_in(load);
    seconds += load.seconds;
  }
  std::vector<double> costs;
  for (const RankLoad& load : loads) {
    const bool is_measured = load.seconds > min_measurable_seconds && !load.rows.empty();
    costs.push_back(is_measured ? std::clamp(load.seconds / people_in(load) * people / seconds,
                                             1 / max_cost_ratio, max_cost_ratio)
                                : 1);
  }
  return costs;
}

}  // namespace

std::pair<Row, Row> Partition::rows_of(Rank rank) const {
  const auto start_of = [&](std::size_t index) {
    return index == 0 ? 0 : index <= borders_.size() ? borders_[index - 1] : beyond_all_rows;
  };
  return {start_of(rank), start_of(rank + 1)};
}

std::optional<Partition> Partition::rebalanced(std::span<const RankLoad> loads) const {
  constexpr double tolerance = 1.02;
  const std::vector<double> costs = costs_of(loads);
  std::map<Row, double> work;
  double total = 0;
  double max_work = 0;
  for (std::size_t rank = 0; rank < loads.size(); ++rank) {
    for (const auto& [row, people] : loads[rank].rows) {
      work[row] += people * costs[rank];
    }
    total += people_in(loads[rank]) * costs[rank];
    max_work = std::max(max_work, people_in(loads[rank]) * costs[rank]);
  }
  const double share = total / static_cast<double>(loads.size());
  if (max_work <= share * tolerance) return std::nullopt;

  Partition balanced;
  auto next = work.begin();
  double assigned = 0;
  for (std::size_t rank = 1; rank < loads.size(); ++rank) {
    const double target = share * static_cast<double>(rank);
    for (; next != work.end() && assigned + next->second / 2 < target; ++next) {
      assigned += next->second;
    }
    const Row wanted = next == work.end() ? work.rbegin()->first + 1 : next->first;
    const Row lowest = rank == 1 ? 0 : balanced.borders_.back() + halo_rows;
    balanced.borders_.push_back(std::max(wanted, lowest));
  }
  return balanced.borders_ == borders_ ? std::nullopt : std::optional(balanced);
}

}  // namespace throng::agentlib
