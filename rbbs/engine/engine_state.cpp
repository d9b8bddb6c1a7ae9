#include "rbbs/engine/engine_state.h"

namespace throng::rbbs {

constexpr std::size_t max_history = 12;

void EngineState::record_firing(Subject subject, const Firing& firing) {
  std::vector<Firing>& history = subject_states.edit(subject).history;
  if (!history.empty() && history.back().origin == firing.origin) return;
  if (history.size() == max_history) history.erase(history.begin());
  history.push_back(firing);
}

void EngineState::validate(const FactBase& fact_base) const {
  const auto is_known = [&](RuleId rule, Subject subject) {
    return rule_states.contains(rule) && fact_base.contains(subject);
  };
  for (const RuleState& rule : rule_states) {
    THRONG_ASSERT(rule.firings == 0 || is_known(rule.last.origin.rule, rule.last.subject));
  }
  subject_states.for_each([&](Subject subject, const SubjectState& own) {
    THRONG_ASSERT(fact_base.contains(subject) && own.history.size() <= max_history);
    for (const Latch& latch : own.latches) {
      THRONG_ASSERT(rule_states.contains(latch.rule));
      THRONG_ASSERT(std::ranges::count(own.latches, latch.rule, &Latch::rule) == 1);
    }
    for (const Episode& episode : own.episodes) {
      THRONG_ASSERT(rule_states.contains(episode.root) && episode.binding.subject == subject);
      THRONG_ASSERT(is_known(episode.at, episode.binding.partner));
      THRONG_ASSERT(std::ranges::count(own.episodes, episode.root, &Episode::root) == 1);
    }
    for (const Firing& firing : own.history) {
      THRONG_ASSERT(is_known(firing.origin.rule, firing.subject));
    }
  });
  for (const auto& [tick, subject] : timers) {
    THRONG_ASSERT(fact_base.contains(subject));
  }
  for (const Job& job : jobs) {
    THRONG_ASSERT(is_known(job.rule, job.binding.subject) &&
                  is_known(job.rule, job.binding.partner));
  }
}

}  // namespace throng::rbbs
