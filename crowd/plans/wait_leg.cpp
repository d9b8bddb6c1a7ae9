#include "crowd/plans/wait_leg.h"

#include "crowd/plans/itinerary.h"
#include "crowd/plans/use_leg.h"
#include "crowd/plans/waiting_spot.h"
#include "crowd/plans/walk_leg.h"

namespace throng::crowd {
namespace {

using WaitKind = Outbox::WaitReport::Kind;

/// After this long, people give up their goal as soon as there is a way to a later one.
constexpr Tick patience_for_goal = 60 * ticks_per_second;
constexpr std::size_t max_other_goals = 8;
constexpr std::uint64_t object_tag = UINT32_MAX;

void report_wait(RunHandle run, WaitKind kind, std::string why) {
  if (run.plan().patience == 0) return;
  run.outbox.waits.push_back(
      {kind, run.name(), run.goal_label(), std::move(why), run->motive == Motive::order});
}

void add_waiter(RunHandle run, PersonId member, const std::string& why) {
  if (!run->cold->wait) {
    run->cold.edit().wait = Wait{.reason = why};
    report_wait(run, WaitKind::begun, why);
  }
  if (!run->is_waiting(member)) run->cold.edit().wait->members.insert(member);
}

/// The goals after the current one that are somewhere else, as indexes into the plan.
std::vector<std::uint32_t> later_goals(const RunView& run) {
  const std::vector<Goal>& goals = run.plan().goals;
  std::vector<std::uint32_t> later;
  for (std::uint32_t index = run->next_goal_index;
       index < goals.size() && index != run->goal_index && later.size() < max_other_goals &&
       !goals[index].has_no_location() && std::ranges::count(later, index) == 0;
       index = run.pick_goal(index)) {
    later.push_back(index);
  }
  return later;
}

/// A tag is 0 for the current goal, `object_tag` for an object that would serve it, and one more
/// than its index for a later goal.
std::vector<Outbox::RouteRequest> wanted_routes(const RunView& run, PersonId member) {
  const RoutePurpose purpose = run->cold->wait->is_for_object   ? RoutePurpose::choosing_object
                               : run->phase == Phase::following ? RoutePurpose::approach
                                                                : RoutePurpose::resume;
  city::RouteQuery query = run.route_query({.party = run.id, .purpose = purpose, .person = member});
  if (run.person(member).has_spot()) query.from = run.person(member).spot();
  // Any way out will do, so all who flee from one danger can share a search.
  if (query.danger && query.accepts_nearest) query.point = Position{query.danger->centre};

  std::vector<Outbox::RouteRequest> routes;
  if (purpose == RoutePurpose::choosing_object) {
    for (const Position approach : approaches_to_objects(run)) {
      query.point = approach;
      routes.push_back({object_tag, query});
    }
  } else {
    routes.push_back({0, query});
  }
  if (run->phase != Phase::blocked || !run->cold->wait->is_impatient) return routes;
  query.danger.reset();
  if (run.plan().kind == Plan::Kind::errands) {
    Random random = run.random("other errands");
    while (routes.size() <= max_other_goals) {
      query.place = run.context.errand_destinations.choose(query.from.point, run.group().network,
                                                           run->destination, random);
      routes.push_back({1, query});
    }
  }
  for (const std::uint32_t index : later_goals(run)) {
    query.place = {};
    query.goal = run.plan().goals[index].place;
    query.point = run.plan().goals[index].point;
    routes.push_back({index + 1, query});
  }
  return routes;
}

agentlib::GatheringId gathering_at_route_end(RunHandle run, PersonId member) {
  const city::Waypoint end = route_of(run.person(member), run.party()).waypoints.back();
  return run.context.gatherings.open({}, {{}, {end.point, end.level}, {0, 1}}, end.point);
}

/// Sends a member who waits to where they do so. `route` is empty unless they flee.
void go_and_wait(RunHandle run, PersonId member, const city::Route& route) {
  constexpr float min_flight = 1;
  // It is not yet known on which floor a lift will let the person out.
  if (run.person(member).is_carried() && !run->cold->wait->is_for_object)
    return run.request(RoutePurpose::resume, member);
  if (route.empty()) {
    stop_out_of_the_way(member, run.context);
  } else {
    run.walking.set_off(member, route);
    if (run->phase == Phase::blocked && !run->gathering() && route.length() > min_flight) {
      run->set(&PlanRun::ColdData::gathering, gathering_at_route_end(run, member));
      run.walking.set_gathering(run.id, run->gathering());
    }
  }
  watch_way(run, member);
}

void enter_wait_leg(RunHandle run, bool is_fleeing) {
  run.enter(Phase::blocked);
  run.walking.set_gathering(run.id, {});
  run.walking.set_arrival_distance(run.id, 0);
  run->set(&PlanRun::ColdData::gathering, {});
  run->set(&PlanRun::ColdData::onward_route, {});
  run->cold.edit().wait->is_impatient = run.plan().kind == Plan::Kind::errands;
  if (run.plan().kind == Plan::Kind::follow) return;
  if (run->motive == Motive::mind && !is_fleeing) run.set_timer(run.plan().patience);
  if (!later_goals(run).empty() || (run->cold->wait->is_for_object && run->motive != Motive::mind))
    run.set_timer(patience_for_goal);
}

void add_all_waiters(RunHandle run, const std::string& why) {
  count_trip_start(run);
  std::ranges::for_each(run.members(), [&](PersonId member) { add_waiter(run, member, why); });
}

/// A script may try again as often as it likes, so only the first of such failures is recorded.
void fail_errand(RunHandle run, std::string why) {
  if (run->cold->has_reported_block) {
    if (run->trip.is_counted) count_failed_trips(run);
    reset_run(run);
    run.report_to_minds(false);
  } else {
    fail_trip(run, std::move(why));
    run->set(&PlanRun::ColdData::has_reported_block, true);
  }
  for (const PersonId member : run.members()) {
    if (!run.person(member).has_spot()) stop_out_of_the_way(member, run.context);
  }
}

void lose_patience(RunHandle run) {
  if (run->motive == Motive::mind) return fail_errand(run, run->cold->wait->reason);
  // CITY knows nothing of objects that come and go, so the list of them has to be renewed.
  if (run->cold->wait->is_for_object) {
    if (approaches_to_objects(run).empty()) {
      stop_all_waiting(run, false);
      return choose_another_object(run);
    }
    run.set_timer(patience_for_goal);
  }
  run->cold.edit().wait->is_impatient = true;
  std::ranges::for_each(run.members(), [&](PersonId member) { watch_way(run, member); });
}

/// An errand to a place that has closed for the day turns to another, which is no failure.
bool turn_to_open_place(RunHandle run) {
  const auto is_after_hours = [&](PlaceId id) {
    return run.context.atlas.after_hours(id) != nullptr;
  };
  if (run.plan().kind != Plan::Kind::errands || !run->destination ||
      !is_after_hours(run->destination))
    return false;
  Random random = run.random("open place");
  const PlaceId other = run.context.errand_destinations.choose(
      run.position().point, run.group().network, run->destination, random);
  if (is_after_hours(other)) return false;
  run->destination = other;
  run.request(run->phase == Phase::routing ? RoutePurpose::trip_start : RoutePurpose::detour);
  return true;
}

void join_wait(RunHandle run, PersonId member) {
  run.count_start(member);
  add_waiter(run, member, "");
  if (run->cold->wait->is_for_object) return go_and_wait(run, member, {});
  run.request(RoutePurpose::resume, member);
}

}  // namespace

constexpr Leg wait_leg{.on_timer = lose_patience,
                       .on_member_joined = join_wait,
                       .cancel = [](RunHandle run) { stop_all_waiting(run, false); }};

void wait_for_way(RunHandle run, const city::RouteAnswer& answer) {
  const bool is_fleeing = !answer.route.empty();
  if (run->object()) return choose_another_object(run);
  if (turn_to_open_place(run)) return;
  if (run.plan().patience == 0 && !is_fleeing) return fail_errand(run, answer.failure);
  add_all_waiters(run, answer.failure);
  enter_wait_leg(run, is_fleeing);
  for (const PersonId member : run.members()) {
    if (is_fleeing && member != run.members().front()) {
      run.request(RoutePurpose::resume, member);
    } else {
      go_and_wait(run, member, answer.route);
    }
  }
}

void wait_for_way(RunHandle run, PersonId member, const city::RouteAnswer& answer) {
  if (run->phase == Phase::walking && run.members().size() == 1) return wait_for_way(run, answer);
  add_waiter(run, member, answer.failure);
  go_and_wait(run, member, answer.route);
  block_if_all_wait(run);
}

void wait_for_object(RunHandle run, std::string why) {
  if (run.plan().patience == 0) return fail_errand(run, std::move(why));
  add_all_waiters(run, why);
  run->cold.edit().wait->is_for_object = true;
  enter_wait_leg(run, false);
  std::ranges::for_each(run.members(), [&](PersonId member) { go_and_wait(run, member, {}); });
}

void block_if_all_wait(RunHandle run) {
  if (run->phase != Phase::walking || !run->cold->wait ||
      run->cold->wait->members.size() < run.members().size())
    return;
  enter_wait_leg(run, false);
  // Now that nobody has to meet the others, another place of the same kind will do.
  std::ranges::for_each(run.members(), [&](PersonId member) { watch_way(run, member); });
}

void watch_way(RunHandle run, PersonId member) {
  run.outbox.watches.push_back({member, wanted_routes(run, member)});
}

void on_way_opened(RunHandle run, PersonId member, std::uint64_t choice, PlaceId place) {
  if (!run->is_waiting(member)) return;
  if (run->phase == Phase::following) {
    stop_waiting(run, member, true);
    return run.walking.follow(member, run.party().leader());
  }
  const bool is_errand = run.plan().kind == Plan::Kind::errands;
  const bool is_other_goal = choice != 0 && choice != object_tag && run->phase == Phase::blocked &&
                             run->cold->wait->is_impatient &&
                             (is_errand ? run.context.atlas.city().places.contains(place)
                                        : choice <= run.plan().goals.size());
  if (!is_other_goal && run->cold->wait->is_for_object) {
    stop_all_waiting(run, true);
    return choose_another_object(run);
  }
  if (!is_other_goal) return run.request(RoutePurpose::resume, member);
  fail_trip(run, run->cold->wait->reason);
  if (!is_errand) return start_goal_at(run, static_cast<std::uint32_t>(choice - 1));
  run->destination = place;
  start_goal(run);
}

void wait_at_route_end(RunHandle run, PersonId member) {
  run.walking.join_gathering(member, gathering_at_route_end(run, member),
                             run.context.population.start_position_of(member).point);
  watch_way(run, member);
  if (run->motive == Motive::mind && run->phase == Phase::blocked)
    run.set_timer(run.plan().patience);
}

void stop_waiting(RunHandle run, PersonId member, bool has_way) {
  if (!run->is_waiting(member)) return;
  run.outbox.watches.push_back({member});
  run->cold.edit().wait->members.erase(member);
  if (!run->cold->wait->members.empty()) return;
  report_wait(run, has_way ? WaitKind::way_opened : WaitKind::dropped,
              has_way ? "a way has opened" : "no longer waits");
  run->set(&PlanRun::ColdData::wait, {});
}

void stop_all_waiting(RunHandle run, bool has_way) {
  while (run->cold->wait) {
    stop_waiting(run, run->cold->wait->members.back(), has_way);
  }
}

}  // namespace throng::crowd
