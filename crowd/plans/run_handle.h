#pragma once

#include "crowd/plans/run_view.h"

namespace throng::crowd {

/// A RunView that can also change the run, and command its people. It is passed by value.
struct RunHandle : RunView {
  PlanRuns& runs;
  RouteRequests& requests;
  Roster& roster;
  Outbox& outbox;
  agentlib::WalkCommands& walking = context.walking;
  PlanRun& mutable_state = runs.plan_runs[id];

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the same run, but writable
  PlanRun* operator->() const { return &mutable_state; }
  /// Makes every change of phase, and asserts that it is a legal one.
  void enter(Phase next) const;
  /// Replaces the run's one timer. A wait of `never` clears it.
  void set_timer(Tick wait) const;
  void request(RoutePurpose purpose, PersonId who = {}) const { requests.queue(id, purpose, who); }
  /// A person who has yet to enter the world is not counted.
  void count_start(PersonId who) const;
  /// Does nothing unless the run's motive is `mind`.
  void report_to_minds(bool has_succeeded) const;
};

/// How one kind of leg reacts to what happens during it. A null handler does nothing.
struct Leg {
  void (*on_timer)(RunHandle) = nullptr;
  /// Called only if the party had members already.
  void (*on_member_joined)(RunHandle, PersonId) = nullptr;
  /// Called while the person is still a member.
  void (*on_member_leaving)(RunHandle, PersonId) = nullptr;
  /// Called only if some members remain.
  void (*on_member_left)(RunHandle) = nullptr;
  /// Gives up what was prepared or booked for this leg, whether or not it has begun.
  void (*cancel)(RunHandle) = nullptr;
};

}  // namespace throng::crowd
