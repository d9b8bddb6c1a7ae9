#pragma once

#include "crowd/plans/run_handle.h"

namespace throng::crowd {

/// Staying at a goal: finding spots, waiting for a turn, and performing the goal's action.
extern const Leg stay_leg;

/// How often a party at its goal checks whether all members are ready to go on.
inline constexpr Tick readiness_check_period = 5;

/// Opens the gathering in which people stand at the end of the route. Invalid if they need none.
agentlib::GatheringId gathering_for(RunHandle run, const Goal& goal,
                                    const city::PackedRoute& route);
void gather_at_goal(RunHandle run, PersonId member);
bool is_at_goal(const RunView& run, PersonId member);
void join_at_goal(RunHandle run, PersonId member);
/// Begins the stay. For an order, CITY must first confirm that the party is in the right place.
void confirm_arrival(RunHandle run);
void begin_stay(RunHandle run);
void begin_gathering(RunHandle run);
/// Whether the members' spots still suit the goal, after its settings have changed.
bool can_stay_in_place(RunHandle run);
/// Records the exit and removes the member. `goal` may be empty.
void take_exit(RunHandle run, PersonId member, std::string goal);

}  // namespace throng::crowd
