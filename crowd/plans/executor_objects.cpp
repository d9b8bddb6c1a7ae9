// PlanExecutor: choosing an object, walking to it and using it.
#include "crowd/plans/plan_executor.h"

namespace throng::crowd {

std::optional<agentlib::ObjectQueries::ObjectRequest> PlanExecutor::object_request_of(
    PartyId id) const {
  std::optional<agentlib::ObjectQueries::ObjectRequest> object_request;
  for (const PersonId member : members_of(id)) {
    const Goal goal = goal_of(id, member);
    if (goal.action_kind() != Action::Kind::use) continue;
    if (!object_request)
      object_request = {goal.action->name,
                        goal.action->behaviour,
                        context_.population.start_position_of(member),
                        {}};
    object_request->people.push_back(context_.person(member).body_traits.physique);
  }
  return object_request;
}

void PlanExecutor::start_object_choice(PartyId id) {
  reset_to_idle(id);
  plan_runs_[id].phase = Phase::routing;
  // The shortlist is made when the request is sent, by which time all members have joined.
  queue_request(id, Purpose::choosing_object);
}

void PlanExecutor::request_candidate_routes(const CityRequest& request) {
  const PartyId id = request.party;
  const auto object_request = object_request_of(id);
  if (!object_request) return advance_to_next_goal(id);
  try {
    city::RouteQuery query = query_for(request);
    query = {.from = query.from, .profile = query.profile, .is_step_free = query.is_step_free};
    for (const auto& [object, approach] :
         context_.object_queries.best_candidates(*object_request)) {
      query.point = approach;
      context_.outbox.routes.push_back(
          {tag_request({id, request.generation, request.purpose, {}, object}), query});
      ++plan_runs_[id].cold.edit().candidates_pending;
    }
  } catch (const InputError& error) {
    // An object that is missing at set-up may appear later, so this is not a set-up error.
    const bool was_setting_up = std::exchange(is_setting_up_, false);
    fail(id, error.what());
    is_setting_up_ = was_setting_up;
  }
}

// The choice waits for the last route, so that it counts the bookings of simultaneous requests.
void PlanExecutor::handle_candidate_route(const CityRequest& request, city::RouteAnswer answer) {
  const PartyId id = request.party;
  PlanRun& plan_run = plan_runs_[id];
  PlanRunColdData& choice = plan_run.cold.edit();
  if (!answer.route.empty()) choice.candidate_routes[request.candidate] = std::move(answer.route);
  if (--choice.candidates_pending > 0) return;
  const auto object_request = object_request_of(id);
  if (!object_request) return advance_to_next_goal(id);
  std::map<ObjectId, city::Route> candidate_routes = std::exchange(choice.candidate_routes, {});
  std::pair<float, ObjectId> best{infinity, {}};
  for (const auto& [object, route] : candidate_routes) {
    best = std::min(
        best, {context_.object_queries.cost_of(object, *object_request, route.length()), object});
  }
  const agentlib::Members& members = members_of(id);
  if (best.first == infinity) {
    trips_.started += members.size();
    trips_.failed += members.size();
    return fail(id,
                fmt::format("there is no way to any {} that can be used", object_request->what));
  }
  const city::Route& route = candidate_routes[best.second];
  plan_run.set(&PlanRunColdData::object, best.second);
  plan_run.set(&PlanRunColdData::point,
               Position{route.waypoints.back().point, route.waypoints.back().level});
  context_.object_queries.book(plan_run.object(), id,
                               static_cast<std::uint32_t>(object_request->people.size()));
  adopt_route(id, route);
  std::ranges::for_each(members, [&](PersonId member) { count_start(member); });
}

void PlanExecutor::lend_to_object(PartyId id, PersonId person) {
  const Goal goal = goal_of(id, person);
  if (goal.action_kind() != Action::Kind::use) return;
  try {
    context_.object_queries.use(plan_runs_[id].object(), person, goal.action->behaviour, goal.stay);
  } catch (const InputError& error) {
    context_.outbox.events.push_back(
        {"failed", agentlib::name_of(person), goal_label(id), error.what()});
    report_to_minds(id, false);
  }
}

void PlanExecutor::leave_object(PartyId id) {
  report_to_minds(id, true);
  advance_to_next_goal(id);
  // People with no further goal step aside for the next user.
  if (plan_runs_[id].phase != Phase::idle) return;
  for (const PersonId member : members_of(id)) {
    context_.population.set_pose(member, agentlib::Pose::standing);
  }
}

void PlanExecutor::cancel_booking(PartyId id) {
  PlanRun& plan_run = plan_runs_[id];
  if (!plan_run.cold.is_edited()) return;
  if (plan_run.object()) context_.object_queries.book(plan_run.object(), id, 0);
  plan_run.set(&PlanRunColdData::candidates_pending, 0);
  plan_run.set(&PlanRunColdData::candidate_routes, {});
  plan_run.set(&PlanRunColdData::object, {});
}

}  // namespace throng::crowd
