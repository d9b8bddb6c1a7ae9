#pragma once

#include "base/sections.h"
#include "proto/crowd.pb.h"
#include "rbbs/engine/action_executor.h"

namespace throng::rbbs {

/// Fires rules when their conditions become true. It sends no messages: its output waits in the
/// outbox. While it has only the stock rules, the engine sleeps and subscribes to nothing.
class Engine {
 public:
  /// A rule's latest wording and source. It is kept for as long as an explanation can quote it.
  struct RuleText {
    std::string text;
    std::string source;

    THRONG_FIELDS(text, source);
  };

  /// Loads the run's rule files. Every function that takes statements throws InputError for an
  /// invalid one, and then changes nothing.
  Engine(const proto::RunSpec& run, const PlaceNames& places);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  void load(const proto::RuleFile& file, Tick now) { set_library(library_.with(file), now); }
  void apply(const Statement& statement, Tick now);
  void apply(const proto::PeopleNews& news);
  void apply(const proto::ObjectNews& news);
  void apply(const proto::GroupReport& report, Tick now);

  /// Subscribes to the CROWD and SMART OBJECT data that the rules test, if that set has changed.
  void update_subscriptions();
  /// Fires rules until no further condition becomes true.
  void run(Tick now);
  Outbox take_outbox() { return std::exchange(outbox_, {}); }

  bool is_awake() const { return state_.is_awake; }
  const RuleLibrary& library() const { return library_; }
  const RuleSet& rule_set() const { return rule_set_; }
  const FactBase& fact_base() const { return fact_base_; }
  const ConditionEvaluator& evaluator() const { return evaluator_; }
  const EngineState& state() const { return state_; }
  const RuleText& rule_text(RuleId id) const { return rule_texts_[id]; }
  std::size_t rule_text_count() const { return rule_texts_.size(); }
  /// Returns null if the rule is no longer in force.
  const Rule* rule(RuleId id) const;

  /// The rules' wording is saved too, but is outside the state hash.
  void save(StateWriter& state) const;
  /// Throws InputError for a state that is not valid.
  void restore(StateReader& state, Tick now);
  void validate() const;

 private:
  void set_library(RuleLibrary library, Tick now);
  void install(RuleSet rule_set);
  void read_state(StateReader& state);
  void validate_stored_state() const;
  void run_jobs(ActionExecutor& executor);
  /// Parses a one-shot statement again with the current glossary. Failure is a `refused` event.
  void resolve_one_shot(RuleId id);
  void subscribe(Subscription& subscription, auto request);

  // These are in engine_upkeep.cpp.
  void remove_spent_orders();
  /// A count that rises whenever something may have become garbage, or has been added.
  std::uint64_t turnover() const;
  void collect_garbage();
  void remove_stale_timers();
  /// Returns false if that has to wait.
  bool drop_idle_watches(const References& used);

  const PlaceNames& places_;
  RuleLibrary library_;
  FactBase fact_base_;
  RuleSet rule_set_;
  ConditionEvaluator evaluator_;
  EngineState state_;
  Outbox outbox_;
  /// The ids of the rules in force, by their keys in the library.
  std::map<std::string, RuleId> ids_;
  /// This table hands out the ids.
  SparseTable<RuleId, RuleText> rule_texts_;
  /// Typed statements that run once, kept until their job is done.
  std::map<RuleId, Rule> one_shots_;
  std::vector<std::string> events_;
};

}  // namespace throng::rbbs
