#pragma once

#include "rbbs/engine/action_executor.h"
#include "rbbs/engine/active_rivals.h"
#include "rbbs/engine/agenda.h"
#include "rbbs/engine/loop_detector.h"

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
    /// For a child rule, the `root` of the episode that it continues.
    RuleId episode;
  };

  std::vector<Match> find_matches(int round);
  /// Returns, in order, the root rules that it has tested for every subject.
  std::vector<Rule::Index> check_city_wide_tests(std::vector<Match>& matches);
  void find_due(std::vector<Match>& matches);
  void test_root(Rule::Index index, Subject subject, std::vector<Match>& matches);
  void test_episodes(Subject subject, int round, std::vector<Match>& matches);
  std::optional<Match> next_match(const Episode& episode);
  void try_to_fire(Match match, int round);
  bool is_looping(const Rule& rule, Subject subject);
  void fire(const Rule& rule, const Match& match);
  /// Ends the subject's episode with that root early, if there is one.
  void abandon_episode(Subject subject, RuleId root);
  const SubjectState& state_of(Subject subject) const { return state_.subject_states[subject]; }

  const RuleSet& rule_set_;
  FactBase& fact_base_;
  ConditionEvaluator& evaluator_;
  ActionExecutor& executor_;
  EngineState& state_;
  Agenda agenda_{rule_set_, fact_base_, evaluator_, state_};
  ActiveRivals rivals_{rule_set_, fact_base_, evaluator_, state_};
  LoopDetector loops_{rule_set_};
};

}  // namespace throng::rbbs
