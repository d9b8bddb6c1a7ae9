#include "crowd/plans/walk_leg.h"

#include "crowd/plans/itinerary.h"
#include "crowd/plans/ride_leg.h"
#include "crowd/plans/stay_leg.h"
#include "crowd/plans/use_leg.h"

namespace throng::crowd {
namespace {

void prepare_arrival(RunHandle run) {
  if (!run->ride()) run->destination = run.party().route.place;
  run->set(&PlanRun::ColdData::onward_route, {});
  const bool is_passing = run.passes_through();
  const auto gathering =
      is_passing ? agentlib::GatheringId{} : gathering_for(run, run.goal(), run.party().route);
  run->set(&PlanRun::ColdData::gathering, gathering);
  run.walking.set_gathering(run.id, run->gathering());
  // From this distance the object's plan takes over, and leads people to the end of any queue.
  constexpr float object_handover_distance = 4;
  run.walking.set_arrival_distance(run.id, run->object() ? object_handover_distance : 0);
  if (is_passing) run.request(RoutePurpose::onward);
}

void put_on_route(RunHandle run, PersonId member) {
  run.walking.set_enters_building(member, run.goal(member).enters_building());
  if (!run.walking.set_off(member)) run.request(RoutePurpose::reroute, member);
}

void start_trip(RunHandle run, city::RouteAnswer answer) {
  if (!run->ride() && choose_ride(run, answer.route)) return;
  if (answer.route.empty())
    return run->ride() ? walk_instead_of_ride(run) : fail_trip(run, std::move(answer.failure));
  adopt_route(run, answer.route);
  if (std::exchange(run->trip.is_counted, true)) return;
  std::ranges::for_each(run.members(), [&](PersonId member) { run.count_start(member); });
}

void fail_detour(RunHandle run, std::string why) {
  if (run->ride()) return walk_instead_of_ride(run);
  for (const PersonId member : run.members()) {
    if (!run.is_walking(member)) continue;
    if (run.roster.groups()[run.person(member).group].is_expected()) ++run.runs.trips.started;
    ++run.runs.trips.failed;
  }
  fail_goal(run, std::move(why));
}

// The first member to reach a pass-through goal switches the whole party to the next goal. The
// others still pass the first goal, because the route is only extended.
void pass_through_goal(RunHandle run) {
  run.outbox.events.push_back({"passed", run.name(), run.goal_label()});
  run.walking.extend_route(run.id, run->cold->onward_route);
  run.enter(Phase::walking);
  run->goal_index = run->next_goal_index;
  run->has_ridden = false;
  run->next_goal_index = run.pick_goal(run->goal_index);
  run->set(&PlanRun::ColdData::point, run.goal().point);
  prepare_arrival(run);
  for (const PersonId member : run.members()) {
    run.walking.set_enters_building(member, run.goal(member).enters_building());
  }
}

void finish_if_all_arrived(RunHandle run) {
  const auto is_walking = [&](PersonId member) { return run.is_walking(member); };
  if (run->phase == Phase::walking &&
      std::none_of(run.members().rbegin(), run.members().rend(), is_walking))
    continue_after_walk(run);
}

void join_walk(RunHandle run, PersonId member) {
  if (run->phase == Phase::walking) {
    put_on_route(run, member);
    if (!run.person(member).can_use_stairs()) run.request(RoutePurpose::detour);
  }
  if (run->phase == Phase::walking || run->trip.is_counted) run.count_start(member);
}

}  // namespace

constexpr Leg walk_leg{
    .on_member_joined = join_walk,
    .on_member_left = finish_if_all_arrived,
    .cancel = [](RunHandle run) { run->set(&PlanRun::ColdData::onward_route, {}); }};

void begin_walk(RunHandle run) {
  run.enter(Phase::routing);
  run.request(RoutePurpose::trip_start);
}

void adopt_route(RunHandle run, const city::Route& route) {
  run.enter(Phase::walking);
  run.walking.set_route(run.id, route);
  prepare_arrival(run);
  std::ranges::for_each(run.members(), [&](PersonId member) { put_on_route(run, member); });
}

void handle_party_route(RunHandle run, RoutePurpose purpose, city::RouteAnswer answer) {
  if (purpose == RoutePurpose::trip_start) return start_trip(run, std::move(answer));
  if (run->phase != Phase::walking) return;
  const auto is_walking = [&](PersonId member) { return run.is_walking(member); };
  if (purpose == RoutePurpose::onward) {
    if (would_ride_to_next_goal(run, answer.route)) return;
    // Without an onward route the party stops at this goal, and the next trip reports why.
    run->set(&PlanRun::ColdData::onward_route, std::move(answer.route));
    if (!run->cold->onward_route.empty() && !std::ranges::all_of(run.members(), is_walking))
      pass_through_goal(run);
  } else if (!std::ranges::all_of(run.members(), is_walking)) {
    // Some members have arrived, so the others keep that destination and are routed singly.
    for (const PersonId member : run.members()) {
      if (is_walking(member)) run.request(purpose, member);
    }
  } else if (!answer.route.empty()) {
    adopt_route(run, answer.route);
  } else if (purpose == RoutePurpose::detour) {
    fail_detour(run, std::move(answer.failure));
  }
}

void handle_member_route(RunHandle run, const CityRequest& request, city::RouteAnswer answer) {
  using agentlib::Activity;
  const PersonId member = request.person;
  const Activity activity = run.person(member).activity;
  const bool is_wanted = request.purpose == RoutePurpose::approach
                             ? activity == Activity::settling || activity == Activity::following
                             : run.is_walking(member) != (request.purpose == RoutePurpose::rejoin);
  if (!is_wanted) return;
  if (answer.route.empty()) {
    if (request.purpose == RoutePurpose::detour) return fail_detour(run, std::move(answer.failure));
    if (request.purpose != RoutePurpose::rejoin) return;
    ++run.runs.trips.started;
    ++run.runs.trips.failed;
    run.outbox.outcomes.push_back(
        {agentlib::name_of(member), run.goal_label(), std::move(answer.failure)});
  } else if (request.purpose == RoutePurpose::rejoin) {
    run.walking.set_enters_building(member, run.goal(member).enters_building());
    run.walking.set_off(member, answer.route);
    run.count_start(member);
  } else {
    run.walking.reroute(member, answer.route);
    // The person's own route may end at another place of the same kind.
    if (answer.route.place && run->destination && run.members().size() == 1)
      run->destination = answer.route.place;
  }
}

void on_member_arrived(RunHandle run, PersonId member) {
  // Another member's arrival in the same tick may already have sent the party on.
  if (run.is_walking(member) || run->phase == Phase::routing) return;
  if (run->phase == Phase::walking && run.passes_through())
    return run->cold->onward_route.empty() ? finish_if_all_arrived(run) : pass_through_goal(run);
  if (run->ride()) {
    gather_at_goal(run, member);
    return finish_if_all_arrived(run);
  }
  ++run.runs.trips.arrived;
  run.outbox.arrived.push_back(member);
  const bool leaves = run.goal(member).action_kind() == Action::Kind::leave;
  const std::string exit = leaves ? run.goal_label() : "";
  if (!leaves) gather_at_goal(run, member);
  if (run->object()) lend_to_object(run, member);
  finish_if_all_arrived(run);
  if (leaves) take_exit(run, member, exit);
}

}  // namespace throng::crowd
