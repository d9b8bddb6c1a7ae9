#include "crowd/plans/use_leg.h"

#include "crowd/plans/itinerary.h"
#include "crowd/plans/stay_leg.h"
#include "crowd/plans/wait_leg.h"
#include "crowd/plans/walk_leg.h"

namespace throng::crowd {
namespace {

void leave_object_when_done(RunHandle run) {
  if (run.members().empty()) return;
  const auto is_on_task = [&](PersonId member) { return run.person(member).is_on_task(); };
  if (std::ranges::any_of(run.members(), is_on_task)) return run.set_timer(readiness_check_period);
  run.report_to_minds(true);
  start_next_goal(run);
  // People with no further goal step aside for the next user.
  if (run->phase != Phase::idle) return;
  for (const PersonId member : run.members()) {
    run.walking.set_pose(member, agentlib::Pose::standing);
  }
}

void cancel_booking(RunHandle run) {
  if (!run->cold.is_edited()) return;
  if (run->object()) run.context.usable_objects.book(run->object(), run.id, 0);
  run->set(&PlanRun::ColdData::candidates_pending, 0);
  run->set(&PlanRun::ColdData::candidate_routes, {});
  run->set(&PlanRun::ColdData::object, {});
}

}  // namespace

constexpr Leg use_leg{
    .on_timer = leave_object_when_done, .on_member_joined = join_at_goal, .cancel = cancel_booking};

std::optional<agentlib::ObjectRequest> object_request_of(const RunView& run) {
  std::optional<agentlib::ObjectRequest> wanted;
  for (const PersonId member : run.members()) {
    const Goal goal = run.goal(member);
    if (goal.action_kind() != Action::Kind::use) continue;
    if (!wanted)
      wanted = {goal.action->name, goal.action->behaviour,
                run.context.population.start_position_of(member)};
    wanted->people.push_back(run.person(member).body_traits.physique);
  }
  return wanted;
}

void choose_object(RunHandle run) {
  reset_run(run);
  run.enter(Phase::routing);
  // The shortlist is made when the request is sent, by which time all members have joined.
  run.request(RoutePurpose::choosing_object);
}

void choose_another_object(RunHandle run) {
  const PlanRun::Trip trip = run->trip;
  run.walking.set_gathering(run.id, {});
  std::ranges::for_each(run.members(), [&](PersonId member) { run.walking.halt(member); });
  choose_object(run);
  run->trip = trip;
  run->set(&PlanRun::ColdData::point, {});
}

std::vector<Position> approaches_to_objects(const RunView& run) try {
  std::vector<Position> approaches;
  if (const auto wanted = object_request_of(run)) {
    for (const auto& [object, approach] : run.context.usable_objects.best_candidates(*wanted)) {
      approaches.push_back(approach);
    }
  }
  return approaches;
} catch (const InputError&) {
  return {};  // The objects have gone.
}

void request_candidate_routes(RunHandle run, CityRequest request) {
  const auto wanted = object_request_of(run);
  if (!wanted) return start_next_goal(run);
  try {
    city::RouteQuery query = run.route_query(request);
    for (const auto& [object, approach] : run.context.usable_objects.best_candidates(*wanted)) {
      query.point = approach;
      request.candidate = object;
      run.requests.send(request, query);
      ++run->cold.edit().candidates_pending;
    }
  } catch (const InputError& error) {
    // An object that is missing at set-up may appear later, so this is not a set-up error.
    abandon_goal(run, error.what());
  }
}

// The choice waits for the last route, so that it counts the bookings of simultaneous requests.
void handle_candidate_route(RunHandle run, ObjectId candidate, city::RouteAnswer answer) {
  agentlib::UsableObjects& objects = run.context.usable_objects;
  PlanRun::ColdData& choice = run->cold.edit();
  // An empty route stands for a blocked way.
  if (!answer.route.empty() || answer.is_blocked)
    choice.candidate_routes[candidate] = std::move(answer.route);
  if (--choice.candidates_pending > 0) return;
  const auto wanted = object_request_of(run);
  if (!wanted) return start_next_goal(run);
  const std::map<ObjectId, city::Route> routes = std::exchange(choice.candidate_routes, {});
  std::pair<float, ObjectId> best{infinity, {}};
  for (const auto& [object, way] : routes) {
    if (!way.empty())
      best = std::min(best, {objects.cost_of(object, *wanted, way.length()), object});
  }
  if (best.first == infinity) {
    std::string why = fmt::format("there is no way to any {} that can be used", wanted->what);
    const bool is_blocked =
        std::ranges::any_of(routes, [](const auto& way) { return way.second.empty(); });
    return is_blocked && !approaches_to_objects(run).empty() ? wait_for_object(run, std::move(why))
                                                             : fail_trip(run, std::move(why));
  }
  const city::Waypoint end = routes.at(best.second).waypoints.back();
  run->set(&PlanRun::ColdData::object, best.second);
  run->set(&PlanRun::ColdData::point, Position{end.point, end.level});
  objects.book(best.second, run.id, static_cast<std::uint32_t>(wanted->people.size()));
  adopt_route(run, routes.at(best.second));
  count_trip_start(run);
}

void lend_to_object(RunHandle run, PersonId member) {
  const Goal goal = run.goal(member);
  if (goal.action_kind() != Action::Kind::use) return;
  try {
    run.context.usable_objects.use(run->object(), member, goal.action->behaviour, goal.stay);
  } catch (const InputError& error) {
    run.outbox.events.push_back(
        {"failed", agentlib::name_of(member), run.goal_label(), error.what()});
    run.report_to_minds(false);
  }
}

}  // namespace throng::crowd
