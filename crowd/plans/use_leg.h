#pragma once

#include "crowd/plans/run_handle.h"

namespace throng::crowd {

/// Using an object. The party chooses one and walks to it, and the object then directs the members.
extern const Leg use_leg;

/// Returns nothing unless some member is to use an object at the current goal.
std::optional<agentlib::ObjectRequest> object_request_of(const RunView& run);
void choose_object(RunHandle run);
void request_candidate_routes(RunHandle run, CityRequest request);
void handle_candidate_route(RunHandle run, ObjectId candidate, city::Route route);
void lend_to_object(RunHandle run, PersonId member);

}  // namespace throng::crowd
