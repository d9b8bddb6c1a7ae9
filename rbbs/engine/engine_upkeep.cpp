// How the engine frees what it no longer needs. When it does so follows from its stored state
// alone, so a restored run frees the same things at the same ticks.

#include <ranges>

#include "rbbs/engine/engine.h"

namespace throng::rbbs {

void Engine::remove_spent_orders() {
  // Some stay for `list rules`. Each removal compiles the rules again, so it takes many at once.
  constexpr std::size_t kept = 20;
  const auto is_spent = [&](Rule::Index index) {
    return state_.rule_states[rule_set_.rules[index].id].due == never;
  };
  if (std::cmp_less(std::ranges::count_if(rule_set_.timed_orders, is_spent), 2 * kept)) return;
  std::set<std::string_view> unfinished;
  for (const Job& job : state_.jobs) {
    unfinished.insert(rule_texts_[job.rule].text);
  }
  std::vector<std::string> spent;
  for (const Rule::Index index : rule_set_.timed_orders) {
    const std::string& text = rule_set_.rules[index].text;
    if (is_spent(index) && !unfinished.contains(text)) spent.push_back(text);
  }
  if (spent.size() < 2 * kept) return;
  const std::multiset<std::string> removed(spent.begin(), spent.end() - kept);
  RuleLibrary rest = library_;
  rest.remove_typed(removed);
  set_library(std::move(rest), evaluator_.now());
  outbox_.spent_orders.insert(removed.begin(), removed.end());
}

std::uint64_t Engine::turnover() const {
  const std::uint64_t departures = fact_base_.people().id_count() - fact_base_.people().size();
  return departures + rule_texts_.id_count() + fact_base_.groups().size() +
         fact_base_.vocabulary.size() + state_.timers.size();
}

// This marks and sweeps. It runs after a cycle, when no rule can hold for anybody who has left.
void Engine::collect_garbage() {
  References used;
  rule_set_.add_references(used);
  for (const auto& [id, one_shot] : one_shots_) {
    one_shot.add_references(used);
  }
  state_.collect_garbage(rule_set_, fact_base_, used);
  remove_stale_timers();
  fact_base_.collect_garbage(used);
  for (const RuleId id : rule_texts_.ids()) {
    if (!used.contains(Reference::to(id))) rule_texts_.erase(id);
  }

  // A collection takes time in proportion to what is in use, so that much turnover pays for it.
  constexpr std::size_t least_turnover = 32;
  constexpr std::size_t rows_per_turnover = 4;
  const std::size_t rows = fact_base_.people().size() + fact_base_.vocabulary.size() +
                           rule_texts_.size() + state_.timers.size();
  const bool is_complete = drop_idle_watches(used);
  state_.collect_at = is_complete ? turnover() + least_turnover + rows / rows_per_turnover : 0;
}

// An episode that ends or restarts leaves its timers behind, and they may be days away.
void Engine::remove_stale_timers() {
  constexpr std::size_t max_unchecked_timers = 32;
  std::map<Subject, std::vector<Tick>> by_subject;
  for (const auto& [tick, subject] : state_.timers) {
    by_subject[subject].push_back(tick);
  }
  for (const auto& [subject, ticks] : by_subject) {
    if (ticks.size() <= max_unchecked_timers) continue;
    std::set<Tick> needed;
    for (const Episode& episode : state_.subject_states[subject].episodes) {
      needed.insert(episode.resumes_at);
      const Rule* last = rule_set_.find(episode.at);
      if (last == nullptr) continue;
      for (const Rule::Index index : last->children) {
        const Rule& child = rule_set_.rules[index];
        const Tick since = episode.binding.since;
        if (child.schedule) needed.insert(evaluator_.first_due_tick(*child.schedule, since));
        for (const Test& test : child.tests) {
          if (test.kind == Test::Kind::time_since) needed.insert(since + test.from);
        }
      }
    }
    for (const Tick tick : ticks) {
      if (!needed.contains(tick)) state_.timers.erase({tick, subject});
    }
  }
}

// A sentence that names a place or a field which is not watched waits for a round trip. So a few
// stay watched although no rule tests them, for the next sentence that does.
bool Engine::drop_idle_watches(const References& used) {
  constexpr std::size_t max_idle = 32;
  Vocabulary& vocabulary = fact_base_.vocabulary;
  const bool drops_places =
      vocabulary.places().count_unused(used, Reference::Kind::place) > max_idle;
  const bool drops_fields =
      vocabulary.object_fields().count_unused(used, Reference::Kind::field) > max_idle;
  if (!drops_places && !drops_fields) return true;
  // Until CROWD has answered, its reports may still use the numbers that were dropped last.
  if (!state_.is_up_to_date()) return false;
  if (drops_places) state_.dropped_places = vocabulary.remove_unused_places(used);
  if (drops_fields) vocabulary.remove_unused_fields(used);
  update_subscriptions();
  return true;
}

}  // namespace throng::rbbs
