#include "rbbs/engine/engine_state.h"

namespace throng::rbbs {

constexpr std::size_t max_history = 12;

void EngineState::record_firing(Subject subject, const Firing& firing) {
  std::vector<Firing>& history = subject_states.edit(subject).history;
  if (!history.empty() && history.back().origin == firing.origin) return;
  if (history.size() == max_history) history.erase(history.begin());
  history.push_back(firing);
}

void EngineState::collect_garbage(const RuleSet& rule_set, const FactBase& fact_base,
                                  References& used) {
  const auto add_binding = [&](const Binding& binding) {
    used.add(binding.subject);
    used.add(binding.partner);
  };
  for (const RuleId id : rule_states.ids()) {
    if (rule_set.find(id) == nullptr) {
      rule_states.erase(id);
    } else {
      used.add(rule_states[id].last.subject);
    }
  }
  // Nothing reads a thing's history, since `why` is asked only of people and groups.
  const auto is_over = [&](Subject subject) {
    return subject.kind == Subject::Kind::thing || fact_base.has_left(subject);
  };
  std::erase_if(timers, [&](const auto& timer) { return is_over(timer.second); });
  subject_states.erase_if([&](Subject subject, const SubjectState& own) {
    if (is_over(subject) || own.is_empty()) return true;
    for (const Episode& episode : own.episodes) {
      used.add(episode.root);
      used.add(episode.at);
      used.add(episode.binding.partner);
    }
    for (const Firing& firing : own.history) {
      used.add(firing.origin.rule);
      if (firing.subject != subject) used.add(firing.subject);
    }
    return false;
  });
  for (const Job& job : jobs) {
    used.add(job.rule);
    add_binding(job.binding);
  }
}

void EngineState::validate(const FactBase& fact_base,
                           const std::function<bool(RuleId)>& is_known) const {
  const auto is_valid = [&](RuleId rule, Subject subject) {
    return is_known(rule) && fact_base.contains(subject);
  };
  rule_states.validate();
  for (const RuleId id : rule_states.ids()) {
    THRONG_ASSERT(is_valid(id, rule_states[id].last.subject));
  }
  subject_states.validate();
  subject_states.for_each([&](Subject subject, const SubjectState& own) {
    THRONG_ASSERT(fact_base.contains(subject) && own.history.size() <= max_history);
    THRONG_ASSERT(is_ascending(own.latches, &Latch::rule));
    THRONG_ASSERT(is_ascending(own.episodes, &Episode::root));
    for (const Latch& latch : own.latches) {
      THRONG_ASSERT(rule_states.contains(latch.rule));
    }
    for (const Episode& episode : own.episodes) {
      THRONG_ASSERT(is_known(episode.root) && episode.binding.subject == subject);
      THRONG_ASSERT(is_valid(episode.at, episode.binding.partner));
    }
    for (const Firing& firing : own.history) {
      THRONG_ASSERT(is_valid(firing.origin.rule, firing.subject));
    }
  });
  for (const auto& [tick, subject] : timers) {
    THRONG_ASSERT(fact_base.contains(subject));
  }
  for (const Job& job : jobs) {
    THRONG_ASSERT(is_valid(job.rule, job.binding.subject) &&
                  fact_base.contains(job.binding.partner));
  }
  for (const Subscription* subscription : {&people_subscription, &object_subscription}) {
    THRONG_ASSERT(subscription->answered_version <= subscription->requested_version);
  }
  THRONG_ASSERT(is_ascending(dropped_places));
}

}  // namespace throng::rbbs
