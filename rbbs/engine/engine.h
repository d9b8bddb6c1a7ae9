#pragma once

#include <deque>

#include "base/sections.h"
#include "proto/crowd.pb.h"
#include "rbbs/engine/action_executor.h"

namespace throng::rbbs {

/// Fires rules when their conditions become true. It sends no messages: its output waits in the
/// outbox. While it has only the stock rules, the engine sleeps and subscribes to nothing.
class Engine {
 public:
  /// Records that a root rule holds for a subject. The rule can fire again only after being false.
  struct Latch {
    enum class Outcome : std::uint8_t { fired, outranked, missed_chance };

    RuleId rule;
    Outcome outcome = Outcome::fired;

    THRONG_FIELDS(rule, outcome);
  };

  /// One subject's progress through a tree of rules.
  struct Episode {
    RuleId root;
    /// The rule that fired last.
    RuleId at;
    Binding binding;
    /// The children wait until this tick, by which CROWD has reported on that rule's orders.
    Tick resumes_at = 0;

    THRONG_FIELDS(root, at, binding, resumes_at);
  };

  /// A firing of a rule, and the subject that it fired for.
  struct Firing {
    Origin origin;
    Subject subject;

    THRONG_FIELDS(origin, subject);
  };

  struct SubjectState {
    std::vector<Latch> latches;
    std::vector<Episode> episodes;
    /// The most recent firings that matched or affected the subject.
    std::vector<Firing> history;

    THRONG_FIELDS(latches, episodes, history);
  };

  struct RuleState {
    Tick added = 0;
    Tick due = never;
    std::uint64_t signature = 0;
    /// The rule has yet to be tested against every subject.
    bool is_new = true;
    std::uint64_t firings = 0;
    Firing last;

    THRONG_FIELDS(added, due, signature, is_new, firings, last);
  };

  /// A rule's latest wording and source. It outlives the rule, so that explanations can quote it.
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

  void load(const proto::RuleFile& file, Tick now);
  void apply(const Statement& statement, Tick now);
  void apply(const proto::PeopleNews& news);
  void apply(const proto::ObjectNews& news);
  void apply(const proto::GroupReport& report, Tick now);

  /// Subscribes to the CROWD and SMART OBJECT data that the rules test, if that set has changed.
  void update_subscriptions();
  /// Fires rules until no further condition becomes true.
  void run(Tick now);
  Outbox take_outbox() { return std::exchange(outbox_, {}); }

  bool is_awake() const { return is_awake_; }
  const RuleLibrary& library() const { return library_; }
  const RuleSet& rule_set() const { return rule_set_; }
  const FactBase& fact_base() const { return fact_base_; }
  const ConditionEvaluator& evaluator() const { return evaluator_; }
  const SubjectState& subject_state_of(Subject subject) const { return subject_states_[subject]; }
  const RuleState& rule_state_of(const Rule& rule) const { return rule_states_[rule.id]; }
  const RuleText& rule_text(RuleId id) const { return rule_texts_[id]; }
  /// Returns null if the rule is no longer in force.
  const Rule* rule(RuleId id) const;

  /// The rules' wording is saved too, but is outside the state hash.
  void save(StateWriter& state) const;
  void restore(StateReader& state);
  THRONG_FIELDS(is_awake_, rule_states_, subject_states_, timers_, jobs_, people_subscription_,
                object_subscription_);

 private:
  /// A rule whose condition has become true.
  struct Match {
    Rule::Index rule = 0;
    Binding binding;
    /// For a child rule, the `at` of the episode that it continues.
    std::optional<RuleId> episode;
  };

  /// A firing's remaining actions, which may have to wait for news from CROWD.
  struct Job {
    RuleId rule;
    std::uint32_t next_action = 0;
    Binding binding;
    /// From this tick on, the job no longer waits for an unknown group.
    Tick deadline = 0;

    THRONG_FIELDS(rule, next_action, binding, deadline);
  };

  /// The last request to CROWD or SMART OBJECT, its version, and the version last answered.
  struct Subscription {
    std::string request;
    std::uint32_t requested_version = 0;
    std::uint32_t answered_version = 0;

    THRONG_FIELDS(request, requested_version, answered_version);
  };

  // Loading rules and running jobs, defined in engine.cpp.

  void set_library(RuleLibrary library, Tick now);
  void rebuild_rule_set();
  void drop_latches(const std::set<RuleId>& rules);
  /// Parses a one-shot statement again with the current glossary. Failure is a `refused` event.
  void resolve_one_shot(RuleId id);
  RuleId register_rule(const Rule& rule, Tick now);
  void subscribe(Subscription& subscription, auto request);
  bool is_up_to_date() const {
    return people_subscription_.requested_version == people_subscription_.answered_version &&
           object_subscription_.requested_version == object_subscription_.answered_version;
  }
  void run_jobs();
  /// Returns false if the job has to wait.
  bool run_job(Job& job, const Rule& rule);
  void record_firing(Subject subject, const Firing& firing);

  // Matching and firing, defined in matching.cpp.

  void propagate_changes();
  void enqueue_partners(std::span<const Subject> affected, const RuleSet::Dependents& dependents);
  void check_city_wide_tests();
  void enqueue_all_subjects(Rule::Index index);
  void find_due(std::vector<Match>& matches);
  void find_matches(std::vector<Match>& matches);
  std::optional<Match> next_match(const Episode& episode);
  void try_to_fire(Match match, int round);
  bool passes_chance(const Rule& rule, const Binding& binding, Tick tick) const;
  bool is_outranked(const Rule& rule, Subject subject) const;
  bool is_looping(const Rule& rule, Subject subject);
  void fire(const Rule& rule, const Binding& binding);
  /// Ends early each of the subject's episodes for which `is_abandoned` returns true.
  void abandon_episodes(Subject subject, auto&& is_abandoned);

  const PlaceNames& places_;
  Seed seed_;
  RuleLibrary library_;
  FactBase fact_base_;
  RuleSet rule_set_;
  ConditionEvaluator evaluator_;
  Outbox outbox_;
  ActionExecutor executor_;

  bool is_awake_ = false;
  Table<RuleId, RuleState> rule_states_;
  SubjectTable<SubjectState> subject_states_;
  /// When each subject's episodes must be tested again.
  std::set<std::pair<Tick, Subject>> timers_;
  std::deque<Job> jobs_;
  Subscription people_subscription_;
  Subscription object_subscription_;

  /// The ids of the rules in force, by their keys in the library.
  std::map<std::string, RuleId> ids_;
  Table<RuleId, RuleText> rule_texts_;

  std::map<RuleId, Rule::Index> index_of_;
  /// Typed statements that run once, kept until their job is done.
  std::map<RuleId, Rule> one_shots_;
  std::vector<std::string> events_;

  // These are empty between cycles.
  std::vector<std::pair<Rule::Index, Subject>> agenda_;
  std::vector<Subject> episodes_due_;
  std::map<std::pair<Subject, Rule::Index>, int> repeats_;
};

}  // namespace throng::rbbs
