#pragma once

#include "crowd/plans/run_handle.h"

namespace throng::crowd {

/// Using an object. The party chooses one and walks to it, and the object then directs the members.
extern const Leg use_leg;

/// Returns nothing unless some member is to use an object at the current goal.
std::optional<agentlib::ObjectRequest> object_request_of(const RunView& run);
void choose_object(RunHandle run);
/// Chooses again as part of the same trip, after a change of the city.
void choose_another_object(RunHandle run);
/// Where the routes to the objects on the party's shortlist would end.
std::vector<Position> approaches_to_objects(const RunView& run);
void request_candidate_routes(RunHandle run, CityRequest request);
void handle_candidate_route(RunHandle run, ObjectId candidate, city::RouteAnswer answer);
void lend_to_object(RunHandle run, PersonId member);

}  // namespace throng::crowd
