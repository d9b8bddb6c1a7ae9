#include "crowd/plans/run_view.h"

#include "agentlib/steering/flock.h"
#include "base/text.h"

namespace throng::crowd {
namespace {

/// A placed building's rooms admit or refuse a person by these words.
std::vector<std::string> visitor_kinds_of(PersonId id, const CrowdContext& context) {
  const agentlib::Person& who = context.person(id);
  std::vector<std::string> kinds;
  kinds.emplace_back(
      agentlib::physiques.at(static_cast<std::size_t>(who.body_traits.physique)).name);
  if (const std::string* sort = context.roster.sort_of(id)) kinds.push_back(fold(*sort));
  if (const CrowdId crowd = context.roster.groups()[who.group].crowd)
    kinds.push_back(fold(context.roster.crowds()[crowd].name));
  return kinds;
}

/// Empty if the person has strayed out of sight of their route, and needs a new one anyway.
std::vector<Position> rest_of_route(const RunView& run, PersonId member, Position from) {
  const agentlib::Person& person = run.person(member);
  const city::PackedRoute& route = route_of(person, run.party());
  std::vector<Position> rest;
  for (std::size_t leg = person.leg; run.is_walking(member) && leg < route.waypoints.size();
       ++leg) {
    rest.push_back({route.waypoints[leg].point, route.waypoints[leg].level});
  }
  if (!rest.empty() &&
      !run.context.atlas.walls(from.level).is_clear({from.point, rest.front().point}))
    rest.clear();
  return rest;
}

/// Each change must save more than the last, so that nobody swings between two queues.
float min_gain_for(const RunView& run, PersonId member) {
  constexpr float seconds_at_first = 10;
  const auto changes = static_cast<float>(std::ranges::count(run->cold->queue_leavers, member));
  return seconds_at_first * square(1 + changes);
}

/// Another place of the same kind may be nearer by now, unless the person must meet the others.
void set_goal(const RunView& run, const CityRequest& request, city::RouteQuery& query) {
  const PersonId requester = request.person ? request.person : run.members().front();
  const bool is_in_flock = request.person && is_flocking(run.person(requester), run.party());
  const bool is_cut_off =
      request.purpose == RoutePurpose::detour || request.purpose == RoutePurpose::resume;
  const bool must_meet =
      is_in_flock || (run->phase != Phase::walking && run->phase != Phase::routing);
  const bool may_choose = !must_meet || run->phase == Phase::blocked ||
                          (is_cut_off && run.goal(requester).action_kind() == Action::Kind::leave);
  query.goal = may_choose || !run->destination ? run.goal().place : "";
  if (query.goal.empty()) query.place = run->destination;
  // A mind knows a place by its id only if that is its own home, work or school.
  query.has_key = query.place && query.place == run->cold->errand_place;
  if (query.goal.empty() && !query.place) query.point = run->point();
  const Plan& plan = run.plan();
  query.accepts_nearest = plan.kind == Plan::Kind::escape;
  if (plan.safe_distance > 0) query.danger = {plan.danger, plan.safe_distance};
}

}  // namespace

Goal RunView::goal(PersonId who) const {
  if (state.goal_index >= plan().goals.size()) return {};
  Goal current = plan().goals[state.goal_index];
  if (state.motive == Motive::mind) {
    current.known_place = state.cold->errand_place;
    current.point = state.cold->errand_point;
  }
  const bool is_intermediate = plan().kind == Plan::Kind::sequence && !plan().repeats &&
                               state.goal_index + 1 < plan().goals.size();
  if (state.motive != Motive::routine || is_intermediate) return current;

  const PersonId whose = who ? who : state.owner;
  const auto fill = [&](auto& field, auto key) {
    const auto* value = field ? nullptr : context.roster.setting(key, state.group, whose);
    if (value != nullptr) field = *value;
  };
  fill(current.formation, &BehaviourSettings::formation);
  fill(current.action, &BehaviourSettings::on_arrival);
  fill(current.stay, &BehaviourSettings::stay);
  return current;
}

const Goal* RunView::next_goal() const {
  const std::vector<Goal>& goals = plan().goals;
  return state.next_goal_index < goals.size() ? &goals[state.next_goal_index] : nullptr;
}

std::uint32_t RunView::pick_goal(std::optional<std::uint32_t> after) const {
  const auto count = static_cast<std::uint32_t>(plan().goals.size());
  if (plan().kind != Plan::Kind::choice) {
    const std::uint32_t next = after ? *after + 1 : 0;
    return plan().repeats && next == count ? 0 : next;
  }
  if (after && !plan().repeats) return count;
  const auto weight_of = [&](std::uint32_t index) {
    return index == after ? 0 : plan().goals[index].weight;
  };
  float total = 0;
  for (std::uint32_t index = 0; index < count; ++index) {
    total += weight_of(index);
  }
  float left = random("choice of goal").uniform(0, total);
  for (std::uint32_t index = 0; index < count; ++index) {
    left -= weight_of(index);
    if (left < 0) return index;
  }
  return after.value_or(count - 1);
}

bool RunView::passes_through() const {
  const Goal* next = next_goal();
  if (next == nullptr || next->has_no_location() || next->means == Goal::Means::bus ||
      state.next_goal_index == state.goal_index || state.ride())
    return false;
  const Goal current = goal();
  return !current.formation && !current.action && !current.stay && !party().route.entrance;
}

city::RouteQuery RunView::route_query(const CityRequest& request) const {
  const PersonId requester = request.person ? request.person : members().front();
  const std::string* profile = context.roster.setting(&BehaviourSettings::profile, state.group,
                                                      request.person ? requester : state.owner);
  const auto takes_steps = [&](PersonId member) { return person(member).can_use_stairs(); };
  const bool is_in_flock = request.person && is_flocking(person(requester), party());
  // If one member of a group needs a step-free route, all get one, including those who join later.
  const bool is_alone = state.owner || (request.person && !is_in_flock);
  city::RouteQuery query{
      .from = context.population.start_position_of(requester),
      .profile = profile != nullptr ? *profile : "",
      .is_step_free = !takes_steps(requester) ||
                      (!is_alone && !std::ranges::all_of(group().members, takes_steps))};
  if (request.purpose == RoutePurpose::choosing_object) return query;
  if (!context.atlas.placed_buildings().empty())
    query.visitor_kinds = visitor_kinds_of(requester, context);

  if (request.purpose == RoutePurpose::approach) {
    query.point = party().leader() && state.phase == Phase::following
                      ? context.population.start_position_of(party().leader())
                      : person(requester).spot();
  } else if (request.purpose == RoutePurpose::catch_up) {
    const agentlib::Person& member = person(requester);
    const city::Waypoint via = route_of(member, party()).waypoints[member.cold->via_leg];
    query.point = {via.point, via.level};
  } else if (request.purpose == RoutePurpose::onward) {
    query.from = {party().route.waypoints.back().point, party().route.waypoints.back().level};
    query.goal = next_goal()->place;
    query.point = next_goal()->point;
  } else if (state.ride()) {
    query.point = stop().waiting;
  } else if (state.object()) {
    query.point = state.point();
  } else {
    set_goal(*this, request, query);
  }
  if (request.purpose == RoutePurpose::leave_queue) {
    query.present_route = rest_of_route(*this, requester, query.from);
    query.min_gain = min_gain_for(*this, requester);
    // A flight keeps the end that it has chosen.
    if (query.accepts_nearest && !query.present_route.empty()) {
      query.point = query.present_route.back();
      query.danger.reset();
    }
  }
  return query;
}

std::string RunView::name() const {
  if (state.owner) return agentlib::name_of(state.owner);
  const std::string given = context.roster.name_of(state.group);
  return given.empty() ? agentlib::name_of(members().front()) : given;
}

std::string RunView::goal_label() const {
  if (state.object()) return context.objects.name_of(state.object());
  const bool is_choosing = state.phase == Phase::routing || state.phase == Phase::blocked;
  if (is_choosing && !state.point() && goal().has_no_location() && goal().action)
    return goal().action->name;
  if (state.destination) return context.atlas.city().places[state.destination].label();
  if (plan().kind == Plan::Kind::follow) return "the leader";
  if (plan().kind == Plan::Kind::escape) return "safety";
  if (!state.point()) return std::string(unquoted(goal().place));
  return context.coordinates_of(state.point()->point);
}

}  // namespace throng::crowd
