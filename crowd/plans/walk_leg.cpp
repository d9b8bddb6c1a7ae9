#include "crowd/plans/walk_leg.h"

#include "agentlib/steering/route_follower.h"
#include "crowd/plans/itinerary.h"
#include "crowd/plans/ride_leg.h"
#include "crowd/plans/stay_leg.h"
#include "crowd/plans/use_leg.h"
#include "crowd/plans/wait_leg.h"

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

/// Somebody who waits may stand right behind the obstacle that parts them from the route.
bool can_join_route(const RunView& run, PersonId member) {
  const Position at = run.context.population.start_position_of(member);
  const auto leg = agentlib::leg_to_join(run.party().route, at, run.context.atlas);
  return leg && run.context.atlas.walls(at.level).is_clear(
                    {at.point, run.party().route.leg_to(*leg).nearest_to(at.point)});
}

void put_on_route(RunHandle run, PersonId member) {
  if (run->is_waiting(member) && !can_join_route(run, member))
    return run.request(RoutePurpose::resume, member);
  stop_waiting(run, member, true);
  run.walking.set_enters_building(member, run.goal(member).enters_building());
  if (!run.walking.set_off(member)) run.request(RoutePurpose::reroute, member);
}

bool can_do_without_ride(const RunView& run) {
  return run->ride() && run.goal().means != Goal::Means::bus;
}

void start_trip(RunHandle run, city::RouteAnswer answer) {
  const bool is_flight = answer.is_blocked && !answer.route.empty();
  if (!run->ride() && !is_flight && choose_ride(run, answer.route)) return;
  if (answer.is_blocked)
    return can_do_without_ride(run) ? walk_instead_of_ride(run) : wait_for_way(run, answer);
  if (answer.route.empty())
    return run->ride() ? walk_instead_of_ride(run) : fail_trip(run, std::move(answer.failure));
  adopt_route(run, answer.route);
  count_trip_start(run);
}

void fail_detour(RunHandle run, std::string why) {
  run->ride() ? walk_instead_of_ride(run) : fail_trip(run, std::move(why));
}

/// For a member who was to join the others at their goal.
void fail_rejoin(RunHandle run, PersonId member, std::string why) {
  if (!run.is_under_way(member)) ++run.runs.trips.started;
  ++run.runs.trips.failed;
  stop_waiting(run, member, false);
  run.walking.halt(member);
  run.outbox.outcomes.push_back({agentlib::name_of(member), run.goal_label(), std::move(why)});
}

void handle_approach_route(RunHandle run, PersonId member, const city::RouteAnswer& answer) {
  const agentlib::Activity activity = run.person(member).activity;
  if (activity != agentlib::Activity::settling && activity != agentlib::Activity::following) return;
  if (!answer.route.empty()) return run.walking.reroute(member, answer.route);
  if (run->is_waiting(member)) {
    // They wait where they are instead.
    run.walking.halt_and_release_spot(member);
    watch_way(run, member);
  } else if (answer.is_blocked && activity == agentlib::Activity::following &&
             !run.person(member).is_carried()) {
    wait_for_way(run, member, answer);
  }
}

void resume_walk(RunHandle run, PersonId member, const city::Route& route) {
  if (run->phase == Phase::blocked) return adopt_route(run, route);
  stop_waiting(run, member, true);
  run.walking.set_enters_building(member, run.goal(member).enters_building());
  run.walking.set_off(member, route);
}

bool can_pass_goal(const RunView& run) {
  return !run->cold->onward_route.empty() && !run->cold->wait;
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
  if (run->cold->wait) return block_if_all_wait(run);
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

constexpr Leg walk_leg{.on_member_joined = join_walk,
                       .on_member_left = finish_if_all_arrived,
                       .cancel = [](RunHandle run) {
                         if (!run->cold.is_edited()) return;
                         run->set(&PlanRun::ColdData::onward_route, {});
                         run->set(&PlanRun::ColdData::queue_leavers, {});
                       }};

void begin_walk(RunHandle run) {
  run.enter(Phase::routing);
  run.request(RoutePurpose::trip_start);
}

void count_trip_start(RunHandle run) {
  if (std::exchange(run->trip.is_counted, true)) return;
  std::ranges::for_each(run.members(), [&](PersonId member) { run.count_start(member); });
}

void adopt_route(RunHandle run, const city::Route& route) {
  if (run->phase == Phase::blocked && run.plan().kind != Plan::Kind::follow) run.set_timer(never);
  if (run->cold->has_reported_block) run->set(&PlanRun::ColdData::has_reported_block, false);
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
    if (can_pass_goal(run) && !std::ranges::all_of(run.members(), is_walking))
      pass_through_goal(run);
  } else if (!std::ranges::all_of(run.members(), is_walking)) {
    // Some members have arrived or wait, so the others keep that destination and are routed singly.
    for (const PersonId member : run.members()) {
      if (is_walking(member)) run.request(purpose, member);
    }
  } else if (answer.is_blocked) {
    can_do_without_ride(run) ? walk_instead_of_ride(run) : wait_for_way(run, answer);
  } else if (!answer.route.empty()) {
    if (purpose == RoutePurpose::leave_queue)
      run->cold.edit().queue_leavers.push_back(run.members().front());
    adopt_route(run, answer.route);
  } else if (purpose == RoutePurpose::detour) {
    fail_detour(run, std::move(answer.failure));
  }
}

void handle_member_route(RunHandle run, const CityRequest& request, city::RouteAnswer answer) {
  const PersonId member = request.person;
  const RoutePurpose purpose = request.purpose;
  if (purpose == RoutePurpose::approach) return handle_approach_route(run, member, answer);
  const bool is_waiting = run->is_waiting(member);
  const bool is_wanted = purpose == RoutePurpose::resume   ? is_waiting
                         : purpose == RoutePurpose::rejoin ? !run.is_under_way(member)
                                                           : run.is_walking(member);
  if (!is_wanted) return;
  if (purpose == RoutePurpose::catch_up)
    return answer.route.empty() ? run.request(RoutePurpose::reroute, member)
                                : run.walking.reroute_to_via_goal(member, answer.route);
  if (answer.is_blocked) {
    if (can_do_without_ride(run)) return walk_instead_of_ride(run);
    if (purpose == RoutePurpose::rejoin) run.count_start(member);
    wait_for_way(run, member, answer);
  } else if (answer.route.empty()) {
    if (purpose != RoutePurpose::detour && purpose != RoutePurpose::rejoin && !is_waiting) return;
    const bool is_with_others = run->phase == Phase::walking || run->phase == Phase::blocked;
    is_with_others ? fail_detour(run, std::move(answer.failure))
                   : fail_rejoin(run, member, std::move(answer.failure));
  } else if (is_waiting || purpose == RoutePurpose::rejoin) {
    if (!is_waiting) run.count_start(member);
    resume_walk(run, member, answer.route);
  } else {
    if (purpose == RoutePurpose::leave_queue) run->cold.edit().queue_leavers.push_back(member);
    run.walking.reroute(member, answer.route);
    // The person's own route may end at another place of the same kind.
    if (answer.route.place && run->destination && run.members().size() == 1)
      run->destination = answer.route.place;
  }
}

void on_member_arrived(RunHandle run, PersonId member) {
  // Another member's arrival in the same tick may already have sent the party on.
  if (run.is_walking(member) || run->phase == Phase::routing) return;
  if (run->is_waiting(member)) return wait_at_route_end(run, member);
  if (run->phase == Phase::walking && run.passes_through())
    return can_pass_goal(run) ? pass_through_goal(run) : finish_if_all_arrived(run);
  if (run->ride()) {
    gather_at_goal(run, member);
    return finish_if_all_arrived(run);
  }
  // The person's own route or field may have ended at another place of the same kind.
  if (const PlaceId reached = route_of(run.person(member), run.party()).place;
      reached && run->destination && run.members().size() == 1)
    run->destination = reached;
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
