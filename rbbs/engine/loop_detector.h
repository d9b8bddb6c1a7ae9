#pragma once

#include <set>

#include "rbbs/engine/rules/rule_set.h"

namespace throng::rbbs {

/// Stops the root rules that keep firing for a subject within one match cycle.
class LoopDetector {
 public:
  struct Verdict {
    bool is_stopped = false;
    /// Says which rules are in the loop. It is set only when the loop is first found.
    std::string warning;
  };

  explicit LoopDetector(const RuleSet& rule_set) : rule_set_(rule_set) {}

  /// Call each time that the rule is about to fire.
  Verdict count_firing(const Rule& root, Subject subject);

 private:
  struct Repeats {
    std::map<Rule::Index, int> counts;
    /// The rules that have fired often enough to be part of a loop, and those not yet stopped.
    std::set<Rule::Index> suspects;
    std::vector<Rule::Index> new_suspects;
  };

  std::string describe(const std::set<Rule::Index>& suspects) const;

  const RuleSet& rule_set_;
  std::map<Subject, Repeats> repeats_;
};

}  // namespace throng::rbbs
