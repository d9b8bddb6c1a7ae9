#pragma once

// The order of a plan's legs. Each goal takes a walk, perhaps rides and further walks, and then a
// stay or the use of an object. Each leg is chosen as the one before it ends. A wait
// for a way can come before any walk, or interrupt it.
//
// To add a leg: give it a Phase and its transitions in run_handle.cpp, define its Leg in a pair of
// files, and list and begin it in itinerary.cpp.

#include "crowd/plans/run_handle.h"

namespace throng::crowd {

/// The leg that the run is on.
const Leg& leg_of(const RunView& run);
void notify_leg(RunHandle run, auto handler, auto... arguments) {
  if (const auto handle = leg_of(run).*handler) handle(run, arguments...);
}

/// Cancels all legs and the timer, and leaves the run idle.
void reset_run(RunHandle run);
/// Begins the first leg towards the current goal.
void start_goal(RunHandle run);
void start_goal_at(RunHandle run, std::uint32_t goal_index);
inline void start_next_goal(RunHandle run) {
  start_goal_at(run, run->next_goal_index);
}
/// Begins the leg that follows a walk, once no member is walking.
void continue_after_walk(RunHandle run);
/// Reports the failure, and tries the next goal after a delay.
void abandon_goal(RunHandle run, std::string why);
/// Like `abandon_goal`, but during set-up it also makes the scenario an impossible one.
void fail_goal(RunHandle run, std::string why);
/// Counts a failed trip for each member who has not arrived.
void count_failed_trips(RunHandle run);
/// Like `fail_goal`, and counts the failed trips.
void fail_trip(RunHandle run, std::string why);
/// Call these before and after the person leaves the party.
void on_member_leaving(RunHandle run, PersonId member);
void on_member_left(RunHandle run);
void remove_from_world(RunHandle run, PersonId member);

}  // namespace throng::crowd
