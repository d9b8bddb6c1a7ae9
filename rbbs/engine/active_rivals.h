#pragma once

#include "rbbs/engine/condition_evaluator.h"
#include "rbbs/engine/engine_state.h"

namespace throng::rbbs {

/// Finds the rivals of a root rule that are handling a subject, during one match cycle. A subject's
/// latches and episodes are indexed when they are first needed, so that no firing scans them all.
class ActiveRivals {
 public:
  ActiveRivals(const RuleSet& rule_set, const FactBase& fact_base,
               const ConditionEvaluator& evaluator, const EngineState& state)
      : rule_set_(rule_set), fact_base_(fact_base), evaluator_(evaluator), state_(state) {}

  /// Call after the root rule has got a latch or an episode for the subject.
  void note(const Rule& root, Subject subject);
  /// Whether a rival of higher priority is handling the subject, or one that overlaps it.
  bool is_outranked(const Rule& root, Subject subject);
  /// Returns the rivals of lower priority that may have an episode for the subject. The caller must
  /// end those episodes.
  std::vector<RuleId> take_lower_episodes(const Rule& root, Subject subject);

 private:
  /// Pairs of a rival set and a rule in it. An entry may outlive its latch or its episode.
  using Entries = std::set<std::pair<std::uint32_t, Rule::Index>>;
  struct Index {
    Entries handling;
    Entries with_episode;
  };

  Index& index_of(Subject subject);
  bool is_handling(const Rule& root, Subject subject) const;
  /// Whether `accepts` is true of any higher rival that is handling exactly this subject.
  bool any_higher(const Rule& root, Subject subject, auto&& accepts);

  const RuleSet& rule_set_;
  const FactBase& fact_base_;
  const ConditionEvaluator& evaluator_;
  const EngineState& state_;
  std::map<Subject, Index> indexes_;
};

}  // namespace throng::rbbs
