#pragma once

#include "crowd/lookout.h"
#include "rbbs/engine/engine.h"
#include "smartobjects/field_watch.h"
#include "tests/scenes.h"

namespace throng::tests {

/// A scene with a rule engine. What the two say to each other takes a window, as in a cluster.
class RuledScene : public Scene {
 public:
  /// In the small town, unless the scenario has a floor of its own.
  explicit RuledScene(const std::string& rules, const std::string& scenario = "[run]");

  /// In that city, whatever the scenario's own is.
  RuledScene(const std::string& rules, const std::string& scenario, city::City compiled);

  /// As at the console.
  void tell(const std::string& sentence);
  void load(const std::string& rules);
  void run_for(Tick ticks);
  /// Returns whether it has, within that many ticks.
  bool run_until_fired(const std::string& rule, Tick most);

  /// `who: rule`, in order.
  const std::vector<std::string>& firings() const { return firings_; }
  std::size_t count_firings(const std::string& rule) const;
  /// Of those whom the rules know, such as `people are in the park`.
  std::size_t how_many(const std::string& question) const;
  /// Puts a restored copy of the engine in its place.
  void restore_engine();

  std::unique_ptr<rbbs::Engine> engine;
  /// All but firings.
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
