#pragma once

#include "tests/support/test_world.h"

namespace throng::tests {

/// A TestWorld with a rule file, and shortcuts to the rule engine.
class RuleTestWorld : public TestWorld {
 public:
  /// Uses the small town, unless the scenario has its own walkable area.
  explicit RuleTestWorld(const std::string& rules, const std::string& scenario = "[run]");

  /// Uses the `compiled` city instead of the scenario's.
  RuleTestWorld(const std::string& rules, const std::string& scenario, city::City compiled);

  /// Gives the engine a fact or a rule, as the console would.
  void add_statement(const std::string& sentence);
  void load(const std::string& rules);
  void run_for(Tick ticks) { step(ticks); }
  /// Returns whether the rule fired within `max_ticks`.
  bool run_until_fired(const std::string& rule, Tick max_ticks);

  /// Returns each firing as `who: rule`, in order.
  const std::vector<std::string>& firings() const { return rule_firings; }
  std::size_t count_firings(const std::string& rule) const;
  /// Counts the subjects that the engine matches to a phrase such as `people are in the park`.
  std::size_t count_matching(const std::string& question) const;
  /// Saves the engine, and replaces it with a restored copy.
  void restore_engine();

  rbbs::Engine* engine = &cluster.engine();
};

}  // namespace throng::tests
