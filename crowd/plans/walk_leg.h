#pragma once

#include "crowd/plans/run_handle.h"

namespace throng::crowd {

/// Getting a route and walking it, to the goal, to a bus stop or to an object.
extern const Leg walk_leg;

/// Requests a route from the party's position. The run must be idle.
void begin_walk(RunHandle run);
/// Counts a trip for each member, unless that has been done.
void count_trip_start(RunHandle run);
/// Sends all members along the route. Those who wait and cannot reach it ask for their own.
void adopt_route(RunHandle run, const city::Route& route);
void handle_party_route(RunHandle run, RoutePurpose purpose, city::RouteAnswer answer);
void handle_member_route(RunHandle run, const CityRequest& request, city::RouteAnswer answer);
void on_member_arrived(RunHandle run, PersonId member);

}  // namespace throng::crowd
