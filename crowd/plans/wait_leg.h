#pragma once

// Waiting for a way that a change of the city has blocked. Each member waits by themselves, since a
// closure can split a party, and CITY watches the way of each. The run is on this leg only while
// all of its members wait. Their trip goes on meanwhile, and neither arrives nor fails.

#include "crowd/plans/run_handle.h"

namespace throng::crowd {

extern const Leg wait_leg;

/// Makes the whole party wait, after CITY has said that its way is blocked.
void wait_for_way(RunHandle run, const city::RouteAnswer& answer);
/// The same for one member. The answer for somebody who flees has a route to where they wait.
void wait_for_way(RunHandle run, PersonId member, const city::RouteAnswer& answer);
/// Makes the party wait for a way to any of the objects that it could use.
void wait_for_object(RunHandle run, std::string why);
/// Begins the leg if every member of a walking party waits.
void block_if_all_wait(RunHandle run);

/// Has CITY watch the member's way anew.
void watch_way(RunHandle run, PersonId member);
void on_way_opened(RunHandle run, PersonId member, std::uint64_t choice, PlaceId place);
/// Call when a member who flees has got as far as they can.
void wait_at_route_end(RunHandle run, PersonId member);
/// Does nothing unless the member waits.
void stop_waiting(RunHandle run, PersonId member, bool has_way);
void stop_all_waiting(RunHandle run, bool has_way);

}  // namespace throng::crowd
