#include "rbbs/engine/loop_detector.h"

#include <fmt/format.h>

#include <ranges>

namespace throng::rbbs {

LoopDetector::Verdict LoopDetector::count_firing(const Rule& root, Subject subject) {
  constexpr int max_repeats = 12;
  Repeats& repeats = repeats_[subject];
  const int count = ++repeats.counts[root.root];
  if (count == max_repeats / 2 + 1) {
    repeats.suspects.insert(root.root);
    repeats.new_suspects.push_back(root.root);
  }
  if (count != max_repeats) return {count > max_repeats};
  for (const Rule::Index suspect : std::exchange(repeats.new_suspects, {})) {
    repeats.counts[suspect] = max_repeats;
  }
  return {true, describe(repeats.suspects)};
}

std::string LoopDetector::describe(const std::set<Rule::Index>& suspects) const {
  constexpr std::size_t max_named = 20;
  std::vector<std::string> titles;
  for (const Rule::Index index : suspects | std::views::take(max_named)) {
    titles.push_back(rule_set_.rules[index].title());
  }
  if (suspects.size() > max_named)
    titles.push_back(fmt::format("{} more", suspects.size() - max_named));
  return fmt::format("{} {} firing with no time passing, and {} stopped",
                     fmt::join(titles, " and "), titles.size() == 1 ? "keeps" : "keep",
                     titles.size() == 1 ? "was" : "were");
}

}  // namespace throng::rbbs
