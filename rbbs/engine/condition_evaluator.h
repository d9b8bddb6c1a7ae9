#pragma once

#include "rbbs/engine/rules/rule_set.h"

namespace throng::rbbs {

/// Evaluates conditions, resolves nouns to subjects, and keeps the tallies of collective tests.
class ConditionEvaluator {
 public:
  /// The current counts for one Dependencies::TallySpec.
  struct Tally {
    std::uint32_t all = 0;
    std::uint32_t matching = 0;
    /// Two bits for each subject, in blocks of consecutive ids. The low bit is set if the subject
    /// counts in `all`, and the high bit if in `matching`. A block of zeros is left out.
    std::unordered_map<std::uint32_t, std::uint64_t> flags;
  };

  /// `start` is the time of day at which the run began.
  ConditionEvaluator(const FactBase& fact_base, const RuleSet& rule_set, Tick start)
      : fact_base_(fact_base), rule_set_(rule_set), start_(start) {}

  void set_time(Tick now) { now_ = now; }
  Tick now() const { return now_; }
  Tick time_of_day(Tick tick) const { return (start_ + tick % ticks_per_day) % ticks_per_day; }
  /// Returns the first tick at which a schedule that starts at `since` is due.
  Tick first_due_tick(const Schedule& schedule, Tick since) const;

  /// Call after the rule set has changed.
  void rebuild_tallies();
  /// Updates one tally for a changed subject. A tally of groups is updated for a person's group.
  void update_tally(std::uint32_t tally, Subject subject);
  const Tally& tally(const Test& test) const { return tallies_[test.key]; }

  /// If the rule needs a partner, this binds the first partner for whom the condition holds.
  bool holds(const Rule& rule, Binding& binding) const;
  bool passes(const Rule& rule, const Test& test, const Binding& binding) const;
  /// The draw depends only on the rule, the subject and `tick`.
  bool passes_chance(const Rule& rule, const Binding& binding, Tick tick) const;
  /// Hashes the rule's city-wide tests. If the hash changes, every subject must be tested again.
  std::uint64_t signature_of(const Rule& rule, Tick since) const;

  /// Returns the noun's subjects, sorted and ignoring any share. This may scan the population.
  std::vector<Subject> subjects_of(const Noun& noun, const Rule& rule,
                                   const Binding& binding) const;

  /// Returns the subjects that have that relation to the rule's subject, sorted.
  std::vector<Subject> partners(std::uint32_t relation, const Rule& rule,
                                const Binding& binding) const;

 private:
  bool holds(const Rule& rule, const Condition& condition, const Binding& binding) const;
  bool claim_holds(const Rule& rule, const Test& test, const Binding& binding) const;
  bool relation_holds(Subject subject, const Rule& rule, const Test& test,
                      const Binding& binding) const;
  Subject named_subject(const Noun& noun) const;

  const FactBase& fact_base_;
  const RuleSet& rule_set_;
  Tick start_;
  Tick now_ = 0;
  std::vector<Tally> tallies_;
};

}  // namespace throng::rbbs
