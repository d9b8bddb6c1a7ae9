#pragma once

#include "rbbs/engine/action_executor.h"

namespace throng::rbbs {

/// One tick's matching and firing. In each round, changes put rules on the agenda, all agenda rules
/// are tested against the same facts, and then the matches fire in order of priority.
class MatchCycle {
 public:
  MatchCycle(const RuleSet& rule_set, FactBase& fact_base, ConditionEvaluator& evaluator,
             ActionExecutor& executor, EngineState& state)
      : rule_set_(rule_set),
        fact_base_(fact_base),
        evaluator_(evaluator),
        executor_(executor),
        state_(state) {}

  /// Runs rounds until no further condition becomes true.
  void run();

 private:
  /// A rule whose condition has become true.
  struct Match {
    Rule::Index rule = 0;
    Binding binding;
    /// For a child rule, the `at` of the episode that it continues.
    std::optional<RuleId> episode;
  };

  void propagate_changes();
  void enqueue_episodes(Subject subject);
  void enqueue_partners(std::span<const Subject> affected, const RuleSet::Dependents& dependents);
  void check_city_wide_tests();
  void find_due(std::vector<Match>& matches);
  void find_matches(std::vector<Match>& matches);
  std::optional<Match> next_match(const Episode& episode);
  void try_to_fire(Match match, int round);
  bool is_outranked(const Rule& rule, Subject subject) const;
  bool is_looping(const Rule& rule, Subject subject);
  void fire(const Rule& rule, const Binding& binding);
  /// Ends early each of the subject's episodes for which `is_abandoned` returns true.
  void abandon_episodes(Subject subject, auto&& is_abandoned);
  /// For reading only: unlike `edit`, this adds no row to the stored table.
  const SubjectState& state_of(Subject subject) const { return state_.subject_states[subject]; }

  const RuleSet& rule_set_;
  FactBase& fact_base_;
  ConditionEvaluator& evaluator_;
  ActionExecutor& executor_;
  EngineState& state_;
  /// The root rules to test in the next round, and the subjects whose episodes to test.
  std::vector<std::pair<Rule::Index, Subject>> agenda_;
  std::vector<Subject> episodes_due_;
  /// How often each root rule has matched each subject in the late rounds.
  std::map<std::pair<Subject, Rule::Index>, int> repeats_;
};

}  // namespace throng::rbbs
