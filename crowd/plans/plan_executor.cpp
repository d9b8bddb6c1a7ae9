#include "crowd/plans/plan_executor.h"

#include <ranges>

#include "base/text.h"

namespace throng::crowd {
namespace {

constexpr Section plans_section{"plans"};

}  // namespace

using agentlib::Presence;
using agentlib::Progress;

PlanId PlanExecutor::intern_plan(Plan plan) {
  plan.velocity = {};
  const auto [entry, is_new] = plan_by_bytes_.try_emplace(to_bytes(plan));
  if (is_new) entry->second = plans_.add(std::move(plan));
  return entry->second;
}

PartyId PlanExecutor::add(GroupId group, PersonId owner, Motive motive, const Plan& plan) {
  context_.population.add_party();
  const PartyId id = plan_runs_.add({.group = group, .owner = owner, .motive = motive});
  set_plan(id, plan);
  return id;
}

PartyId PlanExecutor::add_copy(PartyId original, GroupId group) {
  const PlanRun& source = plan_runs_[original];
  context_.population.add_party();
  const PartyId id = plan_runs_.add({.group = group,
                                     .motive = source.motive,
                                     .has_ridden = source.has_ridden,
                                     .plan = source.plan,
                                     .goal_index = source.goal_index,
                                     .destination = source.destination});
  plan_runs_[id].set(&PlanRunColdData::velocity, source.cold->velocity);
  return id;
}

void PlanExecutor::set_plan(PartyId id, const Plan& plan) {
  PlanRun& plan_run = plan_runs_[id];
  plan_run.plan = intern_plan(plan);
  plan_run.set(&PlanRunColdData::velocity, plan.velocity);
  plan_run.goal_index = pick_goal(id, std::nullopt);
  plan_run.has_ridden = false;
  plan_run.destination = {};
  start_goal(id);
}

void PlanExecutor::set_errand(PartyId id, const Plan& plan, PlaceId place,
                              std::optional<Position> point) {
  plan_runs_[id].set(&PlanRunColdData::errand_place, place);
  plan_runs_[id].set(&PlanRunColdData::errand_point, point);
  set_plan(id, plan);
}

void PlanExecutor::set_owner(PartyId id, PersonId owner) {
  plan_runs_[id].owner = owner;
  if (owner) plan_runs_[id].group = context_.person(owner).group;
}

void PlanExecutor::report_to_minds(PartyId id, bool has_succeeded) {
  if (plan_runs_[id].motive != Motive::mind) return;
  for (const PersonId member : members_of(id)) {
    context_.minds.finish_errand(member, has_succeeded, plan_runs_[id].destination);
  }
}

std::uint32_t PlanExecutor::pick_goal(PartyId id, std::optional<std::uint32_t> after) const {
  const Plan& plan = plan_of(id);
  const auto count = static_cast<std::uint32_t>(plan.goals.size());
  if (plan.kind != Plan::Kind::choice) {
    const std::uint32_t next = after ? *after + 1 : 0;
    return plan.repeats && next == count ? 0 : next;
  }
  if (after && !plan.repeats) return count;
  const auto weight_of = [&](std::uint32_t goal_index) {
    return goal_index == after ? 0 : plan.goals[goal_index].weight;
  };
  float total = 0;
  for (std::uint32_t goal_index = 0; goal_index < count; ++goal_index) {
    total += weight_of(goal_index);
  }
  float left = Random(context_.seed, id.value, context_.now(), "choice of goal").uniform(0, total);
  for (std::uint32_t goal_index = 0; goal_index < count; ++goal_index) {
    left -= weight_of(goal_index);
    if (left < 0) return goal_index;
  }
  return after.value_or(count - 1);
}

Goal PlanExecutor::goal_of(PartyId id, PersonId person) const {
  const PlanRun& plan_run = plan_runs_[id];
  const Plan& plan = plan_of(id);
  if (plan_run.goal_index >= plan.goals.size()) return {};
  Goal goal = plan.goals[plan_run.goal_index];
  if (plan_run.motive == Motive::mind) {
    goal.known_place = plan_run.cold->errand_place;
    goal.point = plan_run.cold->errand_point;
  }
  const bool is_intermediate = plan.kind == Plan::Kind::sequence && !plan.repeats &&
                               plan_run.goal_index + 1 < plan.goals.size();
  if (plan_run.motive != Motive::routine || is_intermediate) return goal;

  const PersonId whose = person ? person : plan_run.owner;
  const auto fill = [&](auto& field, auto key) {
    const auto* value = field ? nullptr : context_.roster.setting(key, plan_run.group, whose);
    if (value != nullptr) field = *value;
  };
  fill(goal.formation, &BehaviourSettings::formation);
  fill(goal.action, &BehaviourSettings::on_arrival);
  fill(goal.stay, &BehaviourSettings::stay);
  return goal;
}

std::string PlanExecutor::name_of(PartyId id) const {
  const PlanRun& plan_run = plan_runs_[id];
  const std::string name = context_.roster.name_of(plan_run.group);
  if (plan_run.owner) return agentlib::name_of(plan_run.owner);
  return name.empty() ? agentlib::name_of(members_of(id).front()) : name;
}

std::string PlanExecutor::goal_label(PartyId id) const {
  const PlanRun& plan_run = plan_runs_[id];
  const city::City& city = context_.atlas.city();
  if (plan_run.object()) return context_.object_queries.name_of(plan_run.object());
  if (plan_run.phase == Phase::routing && !plan_run.point() && goal_of(id).has_no_location() &&
      goal_of(id).action)
    return goal_of(id).action->name;
  if (plan_run.destination) return city.places[plan_run.destination].label();
  if (plan_of(id).kind == Plan::Kind::follow) return "the leader";
  if (plan_of(id).kind == Plan::Kind::escape) return "safety";
  if (!plan_run.point()) return std::string(unquoted(goal_of(id).place));
  return fmt::format("{:.1f}, {:.1f}", city.origin.x + plan_run.point()->point.x,
                     city.origin.y + plan_run.point()->point.y);
}

void PlanExecutor::set_timer(PartyId id, Tick wait) {
  timers_.erase({plan_runs_[id].cold->due, id});
  const Tick due = wait == never ? never : context_.now() + std::max<Tick>(wait, 1);
  plan_runs_[id].set(&PlanRunColdData::due, due);
  if (due != never) timers_.emplace(due, id);
}

void PlanExecutor::reset_to_idle(PartyId id) {
  PlanRun& plan_run = plan_runs_[id];
  cancel_ride(id);
  ++plan_run.generation;
  plan_run.phase = Phase::idle;
  plan_run.set(&PlanRunColdData::onward_route, {});
  set_timer(id, never);
  cancel_booking(id);
}

void PlanExecutor::start_goal(PartyId id) {
  reset_to_idle(id);
  if (members_of(id).empty()) return;
  const Plan& plan = plan_of(id);
  agentlib::Population& population = context_.population;
  population.set_speed_factor(id, plan.speed_factor);
  population.set_gathering(id, {});
  plan_runs_[id].set(&PlanRunColdData::gathering, {});
  for (const PersonId member : members_of(id)) {
    population.halt(member);
    if (plan.kind == Plan::Kind::steered)
      population.set_velocity(member, plan_runs_[id].cold->velocity);
  }
  if (plan.kind == Plan::Kind::follow) {
    plan_runs_[id].destination = {};
    follow_leader(id);
  } else if (plan_runs_[id].goal_index < plan.goals.size()) {
    head_for_goal(id);
  }
}

void PlanExecutor::refresh_goal(PartyId id) {
  const Phase phase = plan_runs_[id].phase;
  if (phase == Phase::walking) {
    queue_request(id, Purpose::reroute);
  } else if (phase == Phase::gathering || phase == Phase::staying) {
    if (!can_stay_in_place(id)) return start_goal(id);
    plan_runs_[id].phase = Phase::gathering;
    set_timer(id, 1);
  }
}

void PlanExecutor::head_for_goal(PartyId id) {
  PlanRun& plan_run = plan_runs_[id];
  const Plan& plan = plan_of(id);
  const Goal goal = goal_of(id);
  const Position here = context_.population.start_position_of(members_of(id).front());
  Random random(context_.seed, id.value, context_.now(), "where to");
  plan_run.set(&PlanRunColdData::point, goal.point);
  plan_run.next_goal_index = pick_goal(id, plan_run.goal_index);

  if (plan.kind == Plan::Kind::errands) {
    // An interrupted errand resumes with the same destination.
    if (!plan_run.destination)
      plan_run.destination = context_.errand_destinations.choose(
          here.point, context_.roster.groups()[plan_run.group].network,
          context_.population.party(id).route.place, random);
  } else if (plan.kind == Plan::Kind::escape) {
    const Vec2 away =
        unit(plan.escape_direction != Vec2{} ? plan.escape_direction
                                             : random.near(here.point, 1) - plan.danger);
    const Vec2 safe_point =
        Box::around({}, max_coordinate).nearest_to(plan.danger + away * plan.safe_distance);
    plan_run.set(&PlanRunColdData::point, goal.point.value_or(Position{safe_point, ground_level}));
  } else {
    plan_run.destination = goal.known_place;
    if (goal.has_no_location() && goal.action_kind() == Action::Kind::use)
      return start_object_choice(id);
    if (goal.has_no_location() && goal.formation) {
      plan_run.set(&PlanRunColdData::point, here);
    } else if (goal.has_no_location()) {
      plan_run.phase = Phase::gathering;
      return set_timer(id, 1);
    }
  }
  plan_run.phase = Phase::routing;
  queue_request(id, Purpose::trip_start);
}

void PlanExecutor::advance_to_next_goal(PartyId id) {
  plan_runs_[id].goal_index = plan_runs_[id].next_goal_index;
  plan_runs_[id].has_ridden = false;
  plan_runs_[id].destination = {};
  start_goal(id);
}

PersonId PlanExecutor::leader_of(PartyId id) const {
  const Plan& plan = plan_of(id);
  if (plan.leader)
    return context_.person(plan.leader).presence == Presence::gone ? PersonId{} : plan.leader;
  const Group* group = &context_.roster.groups()[plan.leading_group];
  while (group->merged_into) {
    group = &context_.roster.groups()[group->merged_into];
  }
  return group->members.empty() ? PersonId{} : group->members.front();
}

// Followers steer after their leader outdoors, and get a route when the leader enters a building.
void PlanExecutor::follow_leader(PartyId id) {
  PlanRun& plan_run = plan_runs_[id];
  const PersonId leader = leader_of(id);
  if (!leader) return fail(id, "the leader has left");
  const PlaceId inside = context_.person(leader).place();
  if (!inside) {
    if (plan_run.phase != Phase::following) reset_to_idle(id);
    plan_run.phase = Phase::following;
    for (const PersonId member : members_of(id)) {
      context_.population.follow(member, leader);
    }
  } else if (inside != plan_run.destination) {
    reset_to_idle(id);
    plan_run.phase = Phase::routing;
    queue_request(id, Purpose::trip_start);
  }
  plan_run.destination = inside;
  set_timer(id, ticks_per_second);
}

void PlanExecutor::assign(PersonId person, PartyId to) {
  const PartyId from = context_.person(person).party;
  if (from == to) return;
  if (from && plan_runs_[from].phase == Phase::riding)
    context_.traffic.passengers().cancel_ride(person);
  context_.population.join(person, to);
  if (from) on_member_left(from);

  const Phase phase = plan_runs_[to].phase;
  const bool is_there =
      (phase == Phase::gathering || phase == Phase::staying) && is_at_goal(to, person);
  if (members_of(to).size() > 1) return on_member_joined(to, person);
  if (!is_there || plan_of(to).kind == Plan::Kind::follow) return start_goal(to);
  set_goal_pose(to, person);
  if (phase == Phase::gathering) set_timer(to, 1);
}

void PlanExecutor::on_member_joined(PartyId id, PersonId person) {
  switch (plan_runs_[id].phase) {
    case Phase::walking:
      put_on_route(id, person);
      if (!context_.person(person).can_use_stairs()) queue_request(id, Purpose::detour);
      return count_start(person);
    case Phase::confirming:
    case Phase::gathering:
    case Phase::staying:
      return is_at_goal(id, person) ? set_goal_pose(id, person)
                                    : queue_request(id, Purpose::rejoin, person);
    case Phase::following:
      return context_.population.follow(person, context_.population.party(id).leader());
    case Phase::idle:
      if (plan_of(id).kind == Plan::Kind::steered)
        context_.population.set_velocity(person, plan_runs_[id].cold->velocity);
      return;
    case Phase::riding: return on_member_joined_ride(id, person);
    case Phase::routing:
      if (plan_runs_[id].trip.is_counted) count_start(person);
      return;
    case Phase::failed: return;
  }
}

void PlanExecutor::on_member_left(PartyId id) {
  const Phase phase = plan_runs_[id].phase;
  if (!members_of(id).empty() && phase == Phase::riding && !context_.traffic.passengers().has(id))
    return on_alighted(id);
  if (!members_of(id).empty()) return finish_if_all_arrived(id);
  // A stay's timer keeps running while the party is empty.
  if (phase != Phase::gathering && phase != Phase::staying) reset_to_idle(id);
}

void PlanExecutor::remove_person(PersonId person) {
  const PartyId party = context_.person(person).party;
  if (plan_runs_[party].phase == Phase::riding) context_.traffic.passengers().cancel_ride(person);
  context_.roster.remove_member(person, context_.person(person).group);
  context_.population.remove_person(person);
  on_member_left(party);
}

void PlanExecutor::handle_notice(const agentlib::Notice& notice) {
  const agentlib::Person& person = context_.person(notice.person);
  if (person.presence == Presence::gone) return;
  if (notice.progress == Progress::arrived) {
    on_arrived(notice.person);
  } else if (notice.progress == Progress::stuck) {
    report_stuck(notice.person);
  } else if (notice.progress == Progress::queueing) {
    request_reroute(notice.person);
  } else if (!is_walking(notice.person)) {
    queue_request(person.party, Purpose::approach, notice.person);
  } else {
    // If a lift has been removed, the old route is unusable.
    const city::PackedRoute& route = route_of(person, context_.population.party(person.party));
    const std::vector<city::Waypoint> waypoints = route.waypoints.unpacked();
    const bool needs_a_lift =
        std::ranges::any_of(waypoints | std::views::drop(person.leg), &city::Waypoint::is_shaft);
    queue_request(person.party, needs_a_lift ? Purpose::detour : Purpose::reroute, notice.person);
  }
}

void PlanExecutor::report_stuck(PersonId person) {
  const Position at = context_.population.start_position_of(person);
  const city::Origin& origin = context_.atlas.city().origin;
  std::string where = fmt::format("{:.1f}, {:.1f}", origin.x + at.point.x, origin.y + at.point.y);
  for (const city::EnclosingArea& holder : context_.atlas.enclosing_areas(at)) {
    if (holder.kind == "block") break;
    if (holder.name.empty()) continue;
    where = fmt::format("{}, at {}", holder.name, where);
    break;
  }
  context_.outbox.events.push_back(
      {"stuck", agentlib::name_of(person), where, context_.population.explain_standstill(person)});
}

void PlanExecutor::fire_timers() {
  while (!timers_.empty() && timers_.begin()->first <= context_.now()) {
    const PartyId id = timers_.extract(timers_.begin()).value().second;
    PlanRun& plan_run = plan_runs_[id];
    plan_run.set(&PlanRunColdData::due, never);
    if (plan_of(id).kind == Plan::Kind::follow) {
      if (!members_of(id).empty()) follow_leader(id);
    } else if (plan_run.phase == Phase::riding) {
      on_bus_wait_timeout(id);
    } else if (plan_run.phase == Phase::failed) {
      advance_to_next_goal(id);
    } else if (plan_run.phase == Phase::staying) {
      end_stay(id);
    } else if (!members_of(id).empty()) {
      constexpr Tick check_period = 5;
      is_ready_for_action(id) ? start_action(id) : set_timer(id, check_period);
    }
  }
}

void PlanExecutor::save(StateWriter& state) const {
  state.write(plans_section, *this);
}

void PlanExecutor::restore(StateReader& state) {
  state.read(plans_section, *this);
  is_setting_up_ = false;
  for (const PlanId id : plans_.ids()) {
    plan_by_bytes_.emplace(to_bytes(plans_[id]), id);
  }
}

}  // namespace throng::crowd
