#pragma once

#include "crowd/lookout.h"
#include "rbbs/engine/engine.h"
#include "smartobjects/field_watch.h"
#include "tests/scenes.h"

namespace throng::tests {

/// A TestWorld with a rule engine. Messages between the two take one window, as in a cluster.
class RuledScene : public Scene {
 public:
  /// Uses the small town, unless the scenario has its own walkable area.
  explicit RuledScene(const std::string& rules, const std::string& scenario = "[run]");

  /// Uses the `compiled` city instead of the scenario's.
  RuledScene(const std::string& rules, const std::string& scenario, city::City compiled);

  /// Gives the engine a fact or a rule, as the console would.
  void tell(const std::string& sentence);
  void load(const std::string& rules);
  void run_for(Tick ticks);
  /// Returns whether the rule fired within `max_ticks`.
  bool run_until_fired(const std::string& rule, Tick most);

  /// Returns each firing as `who: rule`, in order.
  const std::vector<std::string>& firings() const { return firings_; }
  std::size_t count_firings(const std::string& rule) const;
  /// Counts the subjects that the engine matches to a phrase such as `people are in the park`.
  std::size_t how_many(const std::string& question) const;
  /// Saves the engine, and replaces it with a restored copy.
  void restore_engine();

  std::unique_ptr<rbbs::Engine> engine;
  /// All of the engine's events except firings.
  std::vector<rbbs::Outbox::Event> complaints;

 private:
  void deliver(const rbbs::Outbox::Post& post);
  void exchange_news();

  crowd::Lookout lookout_{crowds, population};
  smartobjects::FieldWatch watch_;
  std::vector<rbbs::Outbox::Post> posts_;
  std::size_t outcomes_told_ = 0;
  std::vector<std::string> firings_;
};

}  // namespace throng::tests
