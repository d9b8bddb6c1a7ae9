// PlanExecutor: requesting routes, and rerouting when the way is blocked or congested.

#include "agentlib/steering/edited_area.h"
#include "agentlib/steering/flock.h"
#include "base/text.h"
#include "crowd/plans/plan_executor.h"

namespace throng::crowd {
namespace {

/// With this many requests waiting, people in queues keep their routes instead of rerouting.
constexpr std::size_t max_backlog = 500;

}  // namespace

void PlanExecutor::queue_request(PartyId id, Purpose purpose, PersonId person) {
  queued_.push_back({id, plan_runs_[id].generation, purpose, person});
}

void PlanExecutor::request_reroute(PersonId person) {
  if (queued_.size() >= max_backlog) return;
  const PartyId id = context_.person(person).party;
  const agentlib::Members& members = members_of(id);
  const bool is_for_all =
      members.size() == 1 || is_flocking(context_.person(person), context_.population.party(id));
  if (!is_for_all) return queue_request(id, Purpose::reroute, person);
  // Only the first member of a flock reroutes it.
  if (person == members.front()) queue_request(id, Purpose::reroute);
}

city::RouteQuery PlanExecutor::query_for(const CityRequest& request) const {
  const PartyId id = request.party;
  const PlanRun& plan_run = plan_runs_[id];
  const agentlib::Party& party = context_.population.party(id);
  const PersonId requester = request.person ? request.person : party.members.front();
  const std::string* profile = context_.roster.setting(&BehaviourSettings::profile, plan_run.group,
                                                       request.person ? requester : plan_run.owner);
  const auto takes_steps = [&](PersonId member) {
    return context_.person(member).can_use_stairs();
  };
  // If one member of a group needs a step-free route, all get one, including those who join later.
  const agentlib::Members& group = context_.roster.groups()[plan_run.group].members;
  const bool is_alone =
      plan_run.owner || (request.person && !is_flocking(context_.person(requester), party));
  city::RouteQuery query{
      .from = context_.population.start_position_of(requester),
      .profile = profile != nullptr ? *profile : "",
      .is_step_free = !takes_steps(requester) ||
                      (!is_alone && !std::all_of(group.begin(), group.end(), takes_steps))};

  if (!context_.atlas.placed_buildings().empty())
    query.visitor_kinds = visitor_labels_of(requester);

  if (request.purpose == Purpose::approach) {
    query.point = party.leader() && plan_run.phase == Phase::following
                      ? context_.population.start_position_of(party.leader())
                      : context_.person(requester).spot();
  } else if (request.purpose == Purpose::onward) {
    const Goal& next = plan_of(id).goals[plan_run.next_goal_index];
    query.from = {party.route.waypoints.back().point, party.route.waypoints.back().level};
    query.goal = next.place;
    query.point = next.point;
  } else if (plan_run.ride()) {
    query.point = context_.traffic.lines()[plan_run.ride()->from].waiting;
  } else if (plan_run.object()) {
    query.point = plan_run.point();
  } else {
    // Another place of the same kind may be nearer by now, unless the person must meet the others.
    const bool may_choose = request.purpose != Purpose::rejoin &&
                            (!request.person || !is_flocking(context_.person(requester), party));
    query.goal = may_choose || !plan_run.destination ? goal_of(id).place : "";
    if (query.goal.empty()) query.place = plan_run.destination;
    if (query.goal.empty() && !query.place) query.point = plan_run.point();
    query.accepts_nearest = plan_of(id).kind == Plan::Kind::escape;
  }
  return query;
}

std::vector<std::string> PlanExecutor::visitor_labels_of(PersonId person) const {
  const agentlib::Person& who = context_.person(person);
  std::vector<std::string> kinds{
      std::string(agentlib::physiques.at(static_cast<std::size_t>(who.body_traits.physique)).name)};
  if (const std::string* sort = context_.roster.sort_of(person)) kinds.push_back(fold(*sort));
  if (const CrowdId crowd = context_.roster.groups()[who.group].crowd)
    kinds.push_back(fold(context_.roster.crowds()[crowd].name));
  return kinds;
}

bool PlanExecutor::is_current(const CityRequest& request) const {
  if (request.generation != plan_runs_[request.party].generation ||
      members_of(request.party).empty())
    return false;
  if (!request.person) return true;
  const agentlib::Person& person = context_.person(request.person);
  return person.party == request.party && person.presence != agentlib::Presence::gone;
}

void PlanExecutor::sort_requests() {
  constexpr float square_size = 32;
  constexpr int bits = 11;
  std::vector<std::pair<std::uint32_t, CityRequest>> keyed;
  keyed.reserve(queued_.size());
  for (; !queued_.empty(); queued_.pop_front()) {
    const CityRequest& request = queued_.front();
    if (!is_current(request)) continue;
    const Vec2 square =
        context_.population.start_position_of(members_of(request.party).front()).point /
        square_size;
    const int column = floor_to_int(square.x) + (1 << bits) / 2;
    const int row = floor_to_int(square.y) + (1 << bits) / 2;
    // Interleave the bits of column and row, which gives a Z-order curve.
    std::uint32_t key = 0;
    for (int bit = 0; bit < bits; ++bit) {
      key |= (column >> bit & 1) << 2 * bit | (row >> bit & 1) << (2 * bit + 1);
    }
    keyed.emplace_back(key, request);
  }
  std::ranges::stable_sort(keyed, {}, [](const auto& entry) { return entry.first; });
  for (const auto& [key, request] : keyed) {
    queued_.push_back(request);
  }
}

void PlanExecutor::send_route_requests(std::size_t budget) {
  std::vector<CityRequest> deferred;
  for (; !queued_.empty() && context_.outbox.routes.size() < budget; queued_.pop_front()) {
    const CityRequest& request = queued_.front();
    if (!is_current(request)) continue;
    // A walking route cannot start inside a bus.
    if (context_.traffic.passengers().is_aboard(
            request.person ? request.person : members_of(request.party).front())) {
      deferred.push_back(request);
      continue;
    }
    if (request.purpose == Purpose::choosing_object) {
      request_candidate_routes(CityRequest(request));
      continue;
    }
    const PlanRun& plan_run = plan_runs_[request.party];
    if (request.purpose == Purpose::onward && !is_passed_through(request.party)) continue;
    // When an order goes to a whole crowd, no user reads the individual routes.
    const bool is_ordered = plan_run.motive == Motive::order &&
                            request.purpose == Purpose::trip_start &&
                            queued_.size() + context_.outbox.routes.size() < max_backlog / 10;
    context_.outbox.routes.push_back({tag_request(request), query_for(request), is_ordered});
  }
  queued_.insert(queued_.end(), deferred.begin(), deferred.end());
}

std::uint64_t PlanExecutor::tag_request(const CityRequest& request) {
  in_flight_[++last_tag_] = request;
  return last_tag_;
}

std::optional<PlanExecutor::CityRequest> PlanExecutor::take_request(std::uint64_t tag) {
  const auto entry = in_flight_.extract(tag);
  if (!entry || !is_current(entry.mapped())) return std::nullopt;
  return entry.mapped();
}

void PlanExecutor::handle_route(std::uint64_t tag, city::RouteAnswer answer) {
  const auto request = take_request(tag);
  if (!request) return;
  if (request->person) return handle_member_route(*request, std::move(answer));
  if (request->candidate) return handle_candidate_route(*request, std::move(answer));
  const PartyId id = request->party;
  const agentlib::Members& members = members_of(id);
  const auto are_all_walking = [&] {
    return std::all_of(members.begin(), members.end(),
                       [&](PersonId member) { return is_walking(member); });
  };

  if (request->purpose == Purpose::trip_start) {
    start_trip(id, std::move(answer));
  } else if (plan_runs_[id].phase != Phase::walking) {
    return;
  } else if (request->purpose == Purpose::onward) {
    if (would_ride_to_next_goal(id, answer.route)) return;
    // Without an onward route the party stops at this goal, and the next trip reports why.
    plan_runs_[id].set(&PlanRunColdData::onward_route, std::move(answer.route));
    if (!plan_runs_[id].cold->onward_route.empty() && !are_all_walking()) pass_through_goal(id);
  } else if (are_all_walking()) {
    if (request->purpose == Purpose::detour || !answer.route.empty())
      handle_detour(id, std::move(answer));
  } else {
    // Some members have arrived, so the others keep that destination and are routed singly.
    for (const PersonId member : members) {
      if (is_walking(member)) queue_request(id, request->purpose, member);
    }
  }
}

void PlanExecutor::start_trip(PartyId id, city::RouteAnswer answer) {
  PlanRun& plan_run = plan_runs_[id];
  if (!plan_run.ride() && choose_ride(id, answer.route)) return;
  if (answer.route.empty())
    return plan_run.ride() ? walk_instead_of_ride(id)
                           : fail_trip_start(id, std::move(answer.failure));
  adopt_route(id, answer.route);
  if (std::exchange(plan_run.trip.is_counted, true)) return;
  std::ranges::for_each(members_of(id), [&](PersonId member) { count_start(member); });
}

void PlanExecutor::fail_trip_start(PartyId id, std::string why) {
  if (!plan_runs_[id].trip.is_counted) trips_.started += members_of(id).size();
  trips_.failed += members_of(id).size();
  fail(id, std::move(why));
}

void PlanExecutor::handle_member_route(const CityRequest& request, city::RouteAnswer answer) {
  using agentlib::Activity;
  const PersonId person = request.person;
  const Activity activity = context_.person(person).activity;
  const bool is_wanted = request.purpose == Purpose::approach
                             ? activity == Activity::settling || activity == Activity::following
                             : is_walking(person) != (request.purpose == Purpose::rejoin);
  if (!is_wanted) return;
  if (answer.route.empty()) {
    if (request.purpose == Purpose::detour) {
      handle_detour(request.party, std::move(answer));
    } else if (request.purpose == Purpose::rejoin) {
      ++trips_.started;
      ++trips_.failed;
      context_.outbox.outcomes.push_back(
          {agentlib::name_of(person), goal_label(request.party), std::move(answer.failure)});
    }
  } else if (request.purpose == Purpose::rejoin) {
    context_.population.set_enters_building(person, enters(goal_of(request.party, person)));
    context_.population.set_off(person, answer.route);
    count_start(person);
  } else {
    context_.population.reroute(person, answer.route);
    // The person's own route may end at another place of the same kind.
    PlanRun& plan_run = plan_runs_[request.party];
    if (answer.route.place && plan_run.destination && members_of(request.party).size() == 1)
      plan_run.destination = answer.route.place;
  }
}

void PlanExecutor::handle_detour(PartyId id, city::RouteAnswer answer) {
  if (!answer.route.empty()) return adopt_route(id, answer.route);
  if (plan_runs_[id].ride()) return walk_instead_of_ride(id);
  for (const PersonId member : members_of(id)) {
    if (!is_walking(member)) continue;
    if (context_.roster.groups()[context_.person(member).group].is_expected()) ++trips_.started;
    ++trips_.failed;
  }
  fail(id, std::move(answer.failure));
}

void PlanExecutor::adopt_route(PartyId id, const city::Route& route) {
  PlanRun& plan_run = plan_runs_[id];
  ++plan_run.generation;
  plan_run.phase = Phase::walking;
  context_.population.set_route(id, route);
  prepare_arrival(id);
  for (const PersonId member : members_of(id)) {
    put_on_route(id, member);
  }
}

void PlanExecutor::prepare_arrival(PartyId id) {
  PlanRun& plan_run = plan_runs_[id];
  const city::PackedRoute& route = context_.population.party(id).route;
  if (!plan_run.ride()) plan_run.destination = route.place;
  plan_run.set(&PlanRunColdData::onward_route, {});
  const bool is_passing = is_passed_through(id);
  plan_run.set(&PlanRunColdData::gathering,
               is_passing ? agentlib::GatheringId{} : gathering_for(id, goal_of(id), route));
  context_.population.set_gathering(id, plan_run.gathering());
  // From this distance the object's plan takes over, and leads people to the end of any queue.
  constexpr float object_handover_distance = 4;
  context_.population.set_arrival_distance(id, plan_run.object() ? object_handover_distance : 0);
  if (is_passing) queue_request(id, Purpose::onward);
}

void PlanExecutor::put_on_route(PartyId id, PersonId person) {
  context_.population.set_enters_building(person, enters(goal_of(id, person)));
  if (!context_.population.set_off(person)) queue_request(id, Purpose::reroute, person);
}

void PlanExecutor::count_start(PersonId person) {
  if (context_.roster.groups()[context_.person(person).group].is_expected()) return;
  ++trips_.started;
  context_.outbox.departed.push_back(person);
}

void PlanExecutor::on_entered_world(PersonId person) {
  if (!is_walking(person)) return;
  ++trips_.started;
  context_.outbox.departed.push_back(person);
}

// The first member to reach a pass-through goal switches the whole party to the next goal. The
// others still pass the first goal, because the route is only extended.
void PlanExecutor::pass_through_goal(PartyId id) {
  PlanRun& plan_run = plan_runs_[id];
  context_.outbox.events.push_back({"passed", name_of(id), goal_label(id), ""});
  context_.population.extend_route(id, plan_run.cold->onward_route);
  ++plan_run.generation;
  plan_run.goal_index = plan_run.next_goal_index;
  plan_run.has_ridden = false;
  plan_run.next_goal_index = pick_goal(id, plan_run.goal_index);
  plan_run.set(&PlanRunColdData::point, goal_of(id).point);
  prepare_arrival(id);
  for (const PersonId member : members_of(id)) {
    context_.population.set_enters_building(member, enters(goal_of(id, member)));
  }
}

void PlanExecutor::fail(PartyId id, std::string why) {
  constexpr Tick retry_delay = 10 * ticks_per_second;
  PlanRun& plan_run = plan_runs_[id];
  const Plan& plan = plan_of(id);
  const CrowdId crowd = context_.roster.groups()[plan_run.group].crowd;
  if (is_setting_up_ && crowd && plan.kind != Plan::Kind::errands && set_up_error_.empty()) {
    set_up_error_ = fmt::format("{}: crowd \"{}\" cannot reach its goal: {}",
                                context_.roster.crowds()[crowd].source,
                                context_.roster.crowds()[crowd].name, why);
  }
  context_.outbox.outcomes.push_back(
      {name_of(id), goal_label(id), std::move(why), plan_run.motive == Motive::order});
  reset_to_idle(id);
  for (const PersonId member : members_of(id)) {
    if (context_.person(member).activity != agentlib::Activity::holding)
      context_.population.halt(member);
  }
  report_to_minds(id, false);
  const bool has_more = plan.kind == Plan::Kind::follow
                            ? bool(leader_of(id))
                            : plan_run.next_goal_index < plan.goals.size();
  if (!has_more) return;
  plan_run.phase = Phase::failed;
  set_timer(id, retry_delay);
}

void PlanExecutor::reroute_around(const city::CityEdit& city_edit) {
  const agentlib::EditedArea barrier(city_edit);
  const std::vector<PersonId> blocked = context_.population.people().blocked_by(city_edit);
  const auto is_affected = [&](PersonId id) { return std::ranges::binary_search(blocked, id); };
  for (const PartyId id : plan_runs_.ids()) {
    const agentlib::Party& party = context_.population.party(id);
    const city::Route& onward = plan_runs_[id].cold->onward_route;
    if (plan_runs_[id].phase != Phase::walking) {
      for (const PersonId member : party.members) {
        if (is_affected(member)) queue_request(id, Purpose::reroute, member);
      }
    } else if (std::any_of(party.members.begin(), party.members.end(), is_affected)) {
      queue_request(id, Purpose::detour);
    } else if (!onward.empty() && barrier.blocks(city::pack(onward), 1)) {
      plan_runs_[id].set(&PlanRunColdData::onward_route, {});
      queue_request(id, Purpose::onward);
    }
  }
}

}  // namespace throng::crowd
