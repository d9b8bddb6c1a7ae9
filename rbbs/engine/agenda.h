#pragma once

#include "rbbs/engine/condition_evaluator.h"
#include "rbbs/engine/engine_state.h"

namespace throng::rbbs {

/// What one match cycle has yet to test. It turns each change of the facts into the tests that the
/// change can affect, so that a round's work depends on what has changed and not on all the rules.
class Agenda {
 public:
  Agenda(const RuleSet& rule_set, const FactBase& fact_base, ConditionEvaluator& evaluator,
         const EngineState& state)
      : rule_set_(rule_set), fact_base_(fact_base), evaluator_(evaluator), state_(state) {}

  /// Also updates the tallies.
  void add(std::span<const FactBase::Change> changes);
  void add_root(Rule::Index root, Subject subject) { roots_.emplace_back(subject, root); }
  /// Does nothing for a subject without episodes.
  void add_episodes(Subject subject);
  /// Call when an episode has reached this rule.
  void add_children(Rule::Index parent);

  /// Returns the rules whose signature may have changed, which the first time is all of them.
  std::vector<Rule::Index> take_city_wide_rules();
  /// Visits each root rule with each subject for which it must be tested.
  void take_roots(const std::function<void(Rule::Index, Subject)>& visit);
  /// Returns the subjects whose episodes must be tested, in order.
  std::vector<Subject> take_episode_subjects();
  /// Returns the rules whose children may hold for the subject but did not at the previous call. It
  /// returns nullopt if all episodes must be tested, as at the first call, or if that is less work.
  std::optional<std::vector<Rule::Index>> take_changed_parents(Subject subject);

 private:
  /// A predicate has changed for the subject, or for somebody who could be its partner.
  struct Stimulus {
    Subject subject;
    Predicate predicate;
    bool is_of_partner = false;

    friend auto operator<=>(const Stimulus&, const Stimulus&) = default;
  };

  void add_for_bound_tests(const FactBase::Change& change, GroupId group);
  void add_for_city_wide_tests(const FactBase::Change& change, GroupId group);
  void add_partners(std::span<const Subject> subjects, Predicate predicate);
  void append_rules(const Stimulus& stimulus, std::vector<Rule::Index>& rules) const;
  void expand_changed_predicates();

  const RuleSet& rule_set_;
  const Dependencies& dependencies_ = rule_set_.dependencies;
  const FactBase& fact_base_;
  ConditionEvaluator& evaluator_;
  const EngineState& state_;
  bool is_first_round_ = true;

  /// A change can concern thousands of rules, so it is expanded to them one subject at a time.
  std::vector<Stimulus> stimuli_;
  std::vector<std::pair<Subject, Rule::Index>> roots_;
  std::set<std::pair<GroupId, Predicate>> groups_seen_;
  std::vector<Subject> episode_subjects_;
  std::vector<Predicate> changed_predicates_;
  std::vector<Rule::Index> city_wide_rules_;
  /// A log of the rules whose children may have become true, and how much each subject has read.
  std::vector<Rule::Index> changed_parents_;
  std::map<Subject, std::size_t> parents_read_;
  std::size_t parents_read_by_any_ = 0;
};

}  // namespace throng::rbbs
