#include "rbbs/engine/agenda.h"

#include <numeric>

#include "base/sort_unique.h"

namespace throng::rbbs {

void Agenda::add(std::span<const FactBase::Change> changes) {
  groups_seen_.clear();
  for (const FactBase::Change& change : changes) {
    const Subject subject = change.subject;
    const GroupId group = subject.kind == Subject::Kind::person
                              ? fact_base_.people()[{subject.id}].group
                          : subject.kind == Subject::Kind::group ? GroupId{subject.id}
                                                                 : GroupId();
    if (subject.kind != Subject::Kind::thing) add_for_bound_tests(change, group);
    if (!is_first_round_) add_for_city_wide_tests(change, group);
  }
}

void Agenda::add_for_bound_tests(const FactBase::Change& change, GroupId group) {
  const Subject subject = change.subject;
  const Predicate predicate = change.predicate;
  bool concerns_people = false;
  bool concerns_groups = false;
  bool concerns_partners = false;
  fact_base_.for_each_implied(predicate, [&](Predicate implied) {
    const Dependencies::Dependents& dependents = dependencies_.of(implied);
    for (const std::uint32_t tally : dependents.tallies) {
      evaluator_.update_tally(tally, subject);
    }
    concerns_people = concerns_people || !dependents.person_rules.empty();
    concerns_groups = concerns_groups || !dependents.group_rules.empty();
    concerns_partners = concerns_partners || !dependents.partner_rules.empty() ||
                        dependents.has_partner_child_rules;
  });
  if (subject.kind == Subject::Kind::person) {
    if (concerns_people) stimuli_.push_back({subject, predicate});
    add_episodes(subject);
  }
  if (group) {
    if (concerns_groups) stimuli_.push_back({Subject::of(group), predicate});
    add_episodes(Subject::of(group));
  }
  if (!concerns_partners) return;
  add_partners(fact_base_.possible_partners_of(subject), predicate);
  if (dependencies_.tests_own_group() && group && groups_seen_.emplace(group, predicate).second)
    add_partners(fact_base_.overlapping(Subject::of(group)), predicate);
}

void Agenda::add_partners(std::span<const Subject> subjects, Predicate predicate) {
  for (const Subject subject : subjects) {
    stimuli_.push_back({subject, predicate, true});
    add_episodes(subject);
  }
}

void Agenda::add_for_city_wide_tests(const FactBase::Change& change, GroupId group) {
  if (changed_predicates_.empty() || changed_predicates_.back() != change.predicate)
    changed_predicates_.push_back(change.predicate);
  const auto add_naming = [&](Noun::Kind kind, std::uint32_t key) {
    fact_base_.for_each_implied(change.predicate, [&](Predicate implied) {
      std::ranges::copy(dependencies_.rules_naming(kind, key, implied),
                        std::back_inserter(city_wide_rules_));
    });
  };
  const Subject subject = change.subject;
  if (subject.kind == Subject::Kind::thing) add_naming(Noun::Kind::thing, subject.id);
  if (subject.kind == Subject::Kind::person) add_naming(Noun::Kind::person, subject.id);
  if (const auto& name = fact_base_.groups()[group].name) add_naming(Noun::Kind::group, *name);
}

void Agenda::add_episodes(Subject subject) {
  if (!state_.subject_states[subject].episodes.empty()) episode_subjects_.push_back(subject);
}

void Agenda::add_children(Rule::Index parent) {
  if (parents_read_.empty()) return;
  const bool is_unread = changed_parents_.size() > parents_read_by_any_;
  if (!is_unread || changed_parents_.back() != parent) changed_parents_.push_back(parent);
}

void Agenda::expand_changed_predicates() {
  sort_unique(changed_predicates_);
  for (const Predicate predicate : std::exchange(changed_predicates_, {})) {
    fact_base_.for_each_implied(predicate, [&](Predicate implied) {
      const Dependencies::Dependents& dependents = dependencies_.of(implied);
      std::ranges::copy(dependents.city_wide_rules, std::back_inserter(city_wide_rules_));
      for (const Rule::Index parent : dependents.parents) {
        add_children(parent);
      }
    });
  }
  // A subject that is this far behind tests all its episodes anyway, so the log can start again.
  if (changed_parents_.size() > rule_set_.rules.size()) {
    changed_parents_.clear();
    parents_read_.clear();
    parents_read_by_any_ = 0;
  }
}

// Time, objects and where people are change only between cycles. Within one, only facts change.
std::vector<Rule::Index> Agenda::take_city_wide_rules() {
  if (std::exchange(is_first_round_, false)) {
    city_wide_rules_.resize(rule_set_.rules.size());
    std::iota(city_wide_rules_.begin(), city_wide_rules_.end(), 0);
  } else {
    expand_changed_predicates();
    sort_unique(city_wide_rules_);
  }
  return std::exchange(city_wide_rules_, {});
}

void Agenda::append_rules(const Stimulus& stimulus, std::vector<Rule::Index>& rules) const {
  const Subject::Kind kind = stimulus.subject.kind;
  fact_base_.for_each_implied(stimulus.predicate, [&](Predicate implied) {
    const Dependencies::Dependents& dependents = dependencies_.of(implied);
    if (stimulus.is_of_partner) {
      std::ranges::copy_if(dependents.partner_rules, std::back_inserter(rules),
                           [&](Rule::Index rule) { return rule_set_.rules[rule].scope == kind; });
    } else {
      std::ranges::copy(
          kind == Subject::Kind::person ? dependents.person_rules : dependents.group_rules,
          std::back_inserter(rules));
    }
  });
}

void Agenda::take_roots(const std::function<void(Rule::Index, Subject)>& visit) {
  for (const auto& [subject, root] : std::exchange(roots_, {})) {
    visit(root, subject);
  }
  sort_unique(stimuli_);
  std::vector<Rule::Index> rules;
  for (auto stimulus = stimuli_.begin(); stimulus != stimuli_.end();) {
    const Subject subject = stimulus->subject;
    rules.clear();
    for (; stimulus != stimuli_.end() && stimulus->subject == subject; ++stimulus) {
      append_rules(*stimulus, rules);
    }
    sort_unique(rules);
    for (const Rule::Index root : rules) {
      visit(root, subject);
    }
  }
  stimuli_.clear();
}

std::vector<Subject> Agenda::take_episode_subjects() {
  sort_unique(episode_subjects_);
  return std::exchange(episode_subjects_, {});
}

std::optional<std::vector<Rule::Index>> Agenda::take_changed_parents(Subject subject) {
  parents_read_by_any_ = changed_parents_.size();
  const auto [entry, is_first] = parents_read_.try_emplace(subject);
  const std::size_t read = std::exchange(entry->second, changed_parents_.size());
  // Ending another subject's episode can change facts, which the log does not have yet.
  if (is_first || fact_base_.has_changes() ||
      changed_parents_.size() - read > state_.subject_states[subject].episodes.size())
    return std::nullopt;
  std::vector<Rule::Index> parents(changed_parents_.begin() + static_cast<std::ptrdiff_t>(read),
                                   changed_parents_.end());
  sort_unique(parents);
  return parents;
}

}  // namespace throng::rbbs
