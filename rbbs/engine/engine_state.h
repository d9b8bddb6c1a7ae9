#pragma once

#include <deque>
#include <set>

#include "proto/window.h"
#include "rbbs/engine/rules/rule_set.h"

namespace throng::rbbs {

/// An order takes one window to reach CROWD, and CROWD's report takes another to come back.
inline constexpr Tick round_trip_ticks = 2 * proto::window_ticks;
/// How long an action waits for a group that it names, which may be about to be created.
inline constexpr Tick group_wait_ticks = 3 * round_trip_ticks;

/// Records that a root rule holds for a subject. The rule can fire again only after being false.
struct Latch {
  enum class Outcome : std::uint8_t { fired, outranked, missed_chance };

  RuleId rule;
  Outcome outcome = Outcome::fired;

  bool operator==(const Latch&) const = default;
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
  /// These two are in order of `rule` and of `root`.
  std::vector<Latch> latches;
  std::vector<Episode> episodes;
  /// The most recent firings that matched or affected the subject.
  std::vector<Firing> history;

  /// These two return null if there is none.
  const Latch* latch_of(RuleId rule) const { return find_sorted(latches, rule, &Latch::rule); }
  const Episode* episode_of(RuleId root) const {
    return find_sorted(episodes, root, &Episode::root);
  }
  bool is_empty() const { return latches.empty() && episodes.empty() && history.empty(); }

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

  bool is_answered() const { return requested_version == answered_version; }
  THRONG_FIELDS(request, requested_version, answered_version);
};

/// What the engine remembers between cycles, apart from the facts and the rules' wording.
struct EngineState {
  bool is_awake = false;
  SparseTable<RuleId, RuleState> rule_states;
  SubjectTable<SubjectState> subject_states;
  /// When each subject's episodes must be tested again.
  std::set<std::pair<Tick, Subject>> timers;
  std::deque<Job> jobs;
  Subscription people_subscription;
  Subscription object_subscription;
  /// The places that were removed from the subscription, in order, until CROWD has answered that.
  std::vector<std::uint32_t> dropped_places;
  /// Garbage is next collected when the engine's count of turnover reaches this.
  std::uint64_t collect_at = 0;

  /// Whether CROWD and SMART OBJECT have answered the latest subscriptions.
  bool is_up_to_date() const {
    return people_subscription.is_answered() && object_subscription.is_answered();
  }
  void record_firing(Subject subject, const Firing& firing);
  /// Frees the state of whoever has left, and adds to `used` what the rest refers to.
  void collect_garbage(const RuleSet& rule_set, const FactBase& fact_base, References& used);
  /// Checks that the state refers only to known rules and subjects.
  void validate(const FactBase& fact_base, const std::function<bool(RuleId)>& is_known) const;

  THRONG_FIELDS(is_awake, rule_states, subject_states, timers, jobs, people_subscription,
                object_subscription, dropped_places, collect_at);
};

}  // namespace throng::rbbs
