// PlanExecutor: what the members of a party do at a goal.

#include "agentlib/steering/flock.h"
#include "crowd/plans/plan_executor.h"

namespace throng::crowd {
namespace {

using agentlib::Activity;
using agentlib::Formation;
using agentlib::Pose;
using agentlib::Presence;
using ActionKind = Action::Kind;

/// The stay at any goal but the last, unless the goal sets its own.
constexpr Tick default_stay = 10 * ticks_per_second;
/// The next route takes a second to arrive, so an errand's stay totals 8 to 12 s.
constexpr Tick min_errand_stay = 7 * ticks_per_second;
constexpr Tick errand_stay_spread = 4 * ticks_per_second;

Pose pose_for(ActionKind action_kind) {
  switch (action_kind) {
    case ActionKind::sit: return Pose::sitting;
    case ActionKind::applaud: return Pose::applauding;
    case ActionKind::talk: return Pose::talking;

    case ActionKind::play: return Pose::playing;
    default: return Pose::standing;
  }
}

bool is_queue(const Goal& goal) {
  return goal.formation && goal.formation->kind == Formation::Kind::queue;
}

/// People whose routes end in the same grid cell share a gathering.
Vec2 cell_centre_of(Vec2 point) {
  constexpr float cell_size = 10;
  return Vec2{std::floor(point.x / cell_size) + 0.5F, std::floor(point.y / cell_size) + 0.5F} *
         cell_size;
}

}  // namespace

bool PlanExecutor::is_passed_through(PartyId id) const {
  const PlanRun& plan_run = plan_runs_[id];
  const std::vector<Goal>& goals = plan_of(id).goals;
  if (plan_run.next_goal_index >= goals.size() ||
      goals[plan_run.next_goal_index].has_no_location() ||
      plan_run.next_goal_index == plan_run.goal_index || plan_run.ride() ||
      goals[plan_run.next_goal_index].means == Goal::Means::bus)
    return false;
  const Goal goal = goal_of(id);
  return !goal.formation && !goal.action && !goal.stay &&
         !context_.population.party(id).route.entrance;
}

bool PlanExecutor::enters(const Goal& goal) {
  const ActionKind action_kind = goal.action_kind();
  return action_kind == ActionKind::enter || action_kind == ActionKind::leave ||
         (action_kind == ActionKind::stay && !goal.formation);
}

agentlib::GatheringId PlanExecutor::gathering_for(PartyId id, const Goal& goal,
                                                  const city::PackedRoute& route) {
  constexpr float small_place_size = 40;
  constexpr float anchor_inset = 4;
  if (plan_runs_[id].ride()) return gathering_at_stop(id);
  if (const ObjectId object = plan_runs_[id].object()) {
    const Position aside = context_.object_queries.exit_position_of(object);
    return context_.population.gatherings().open({}, {{}, aside, {0, 1}}, aside.point);
  }
  // Gatherings are never freed, so none is opened for the countless points that minds visit.
  const bool is_brief_visit =
      (plan_of(id).kind == Plan::Kind::errands || plan_runs_[id].cold->errand_point) &&
      !goal.formation && !goal.action;
  if (is_brief_visit || goal.action_kind() == ActionKind::leave || (route.entrance && enters(goal)))
    return {};

  const city::Atlas& atlas = context_.atlas;
  const Position end{route.waypoints.back().point, route.waypoints.back().level};
  const Vec2 last_leg = route.leg_to(route.waypoints.size() - 1).direction();
  const Formation formation = goal.formation.value_or(Formation());
  agentlib::FormationSite site{{}, end, last_leg == Vec2{} ? Vec2{0, 1} : last_leg};
  Vec2 gathering_key =
      plan_of(id).kind == Plan::Kind::escape ? cell_centre_of(end.point) : end.point;
  const auto anchor_at = [&](Position at) {
    if (atlas.has_standing_room(at)) site.anchor = at;
  };

  if (route.place && !route.entrance) {
    const city::Place& place = atlas.city().places[route.place];
    site.place = route.place;
    if (goal.formation || length(place.shape.bounds().size()) < small_place_size) {
      anchor_at(place.position);
      gathering_key = {};
    } else {
      const Position inside{end.point + site.approach * anchor_inset, end.level};
      if (place.contains(inside)) anchor_at(inside);
      gathering_key = cell_centre_of(end.point);
    }
  }
  return context_.population.gatherings().open(formation, site, gathering_key);
}

void PlanExecutor::on_arrived(PersonId person) {
  const PartyId id = context_.person(person).party;
  // Another member's arrival in the same tick may already have sent the party on.
  if (is_walking(person) || plan_runs_[id].phase == Phase::routing) return;
  if (plan_runs_[id].phase == Phase::walking && is_passed_through(id)) {
    return plan_runs_[id].cold->onward_route.empty() ? finish_if_all_arrived(id)
                                                     : pass_through_goal(id);
  }
  if (plan_runs_[id].ride()) {
    gather_at_goal(id, person);
    return finish_if_all_arrived(id);
  }
  ++trips_.arrived;
  const bool leaves = goal_of(id, person).action_kind() == ActionKind::leave;
  context_.outbox.arrived.push_back(person);
  const std::string exit = leaves ? goal_label(id) : "";
  if (!leaves) gather_at_goal(id, person);
  if (plan_runs_[id].object()) lend_to_object(id, person);
  finish_if_all_arrived(id);
  if (leaves) leave_world(person, exit);
}

void PlanExecutor::leave_world(PersonId person, std::string goal) {
  // A person can leave by a different exit from the rest of the group, or by none.
  const std::vector<city::EnclosingArea> holders =
      context_.atlas.enclosing_areas(context_.population.position_of(person));
  const auto exit = std::ranges::find(holders, "exit", &city::EnclosingArea::kind);
  if (exit != holders.end()) goal = exit->name.empty() ? exit->kind : exit->name;
  context_.outbox.exits_taken.push_back(goal.empty() ? "elsewhere" : std::move(goal));
  remove_person(person);
}

void PlanExecutor::gather_at_goal(PartyId id, PersonId person) {
  const agentlib::Party& party = context_.population.party(id);
  if (context_.person(person).presence != Presence::outdoors) return;
  const agentlib::GatheringId gathering =
      gathering_for(id, goal_of(id, person), route_of(context_.person(person), party));
  if (!gathering) return;

  Vec2 near = context_.population.start_position_of(person).point;
  if (is_flocking(context_.person(person), party)) {
    for (const PersonId member : party.members) {
      if (context_.person(member).gathering() == gathering)
        near = context_.person(member).spot().point;
    }
  }
  context_.population.join_gathering(person, gathering, near);
  set_goal_pose(id, person);
}

bool PlanExecutor::is_at_goal(PartyId id, PersonId person) const {
  const PlanRun& plan_run = plan_runs_[id];
  if (!plan_run.destination && !plan_run.point()) return true;
  const agentlib::Person& who = context_.person(person);
  return who.place() ? who.place() == plan_run.destination
                     : who.gathering() && who.gathering() == plan_run.gathering();
}

void PlanExecutor::set_goal_pose(PartyId id, PersonId person) {
  const Goal goal = goal_of(id, person);
  const bool waits_in_turn = is_queue(goal) && plan_runs_[id].phase != Phase::staying;
  if (!goal.action || waits_in_turn || plan_runs_[id].ride())
    return context_.population.set_pose(person, Pose::standing);

  Vec2 to_companions;
  if (goal.action_kind() == ActionKind::talk && members_of(id).size() <= agentlib::max_flock_size) {
    const auto spot_of = [&](PersonId member) {
      const agentlib::Person& who = context_.person(member);
      return who.gathering() ? who.spot().point
                             : context_.population.start_position_of(member).point;
    };
    for (const PersonId member : members_of(id)) {
      to_companions += spot_of(member) - spot_of(person);
    }
  }
  context_.population.set_pose(person, pose_for(goal.action_kind()), goal.action->clip,
                               unit(to_companions));
}

void PlanExecutor::finish_if_all_arrived(PartyId id) {
  PlanRun& plan_run = plan_runs_[id];
  const agentlib::Members& members = members_of(id);
  if (plan_run.phase != Phase::walking ||
      std::any_of(members.rbegin(), members.rend(),
                  [&](PersonId member) { return is_walking(member); }))
    return;
  if (plan_run.ride()) return wait_for_bus(id);
  if (plan_of(id).kind == Plan::Kind::follow) {
    plan_run.phase = Phase::staying;
    return;
  }
  if (is_passed_through(id)) {
    // The onward route has not arrived in time, so the next goal becomes a separate trip.
    trips_.arrived += members.size();
    for (const PersonId member : members) {
      context_.outbox.arrived.push_back(member);
    }
    context_.outbox.events.push_back({"passed", name_of(id), goal_label(id), ""});
    return advance_to_next_goal(id);
  }

  const PersonId first = members.front();
  const bool overflows = plan_run.gathering() &&
                         context_.population.gatherings()[plan_run.gathering()].arrival_radius > 0;
  const bool is_checked = plan_run.motive == Motive::order && plan_run.destination && !overflows &&
                          goal_of(id).action_kind() != ActionKind::leave;
  if (!is_checked) return begin_stay(id);
  plan_run.phase = Phase::confirming;
  const agentlib::Person& person = context_.person(first);
  context_.outbox.confirmations.push_back(
      {tag_request({id, plan_run.generation, Purpose::confirmation}), name_of(id),
       person.gathering() ? person.spot() : context_.population.position_of(first),
       route_of(person, context_.population.party(id)).place});
}

void PlanExecutor::handle_confirmation(std::uint64_t tag, bool is_inside) {
  if (const auto request = take_request(tag))
    is_inside ? begin_stay(request->party)
              : fail(request->party, "the route ended outside the place");
}

void PlanExecutor::begin_stay(PartyId id) {
  PlanRun& plan_run = plan_runs_[id];
  context_.outbox.outcomes.push_back(
      {name_of(id), goal_label(id), "", plan_run.motive == Motive::order});
  plan_run.phase = Phase::gathering;
  if (!plan_run.object()) report_to_minds(id, true);
  const Goal goal = goal_of(id);
  if (plan_of(id).kind != Plan::Kind::errands || goal.action || goal.stay || goal.formation)
    return set_timer(id, 1);
  plan_run.phase = Phase::staying;
  set_timer(id,
            min_errand_stay +
                Random(context_.seed, id.value, context_.now(), "stay").below(errand_stay_spread));
}

bool PlanExecutor::can_stay_in_place(PartyId id) {
  const agentlib::Party& party = context_.population.party(id);
  return !party.route.empty() && plan_of(id).kind != Plan::Kind::follow &&
         std::all_of(party.members.begin(), party.members.end(), [&](PersonId member) {
           const Goal goal = goal_of(id, member);
           const agentlib::Person& person = context_.person(member);
           if (person.presence == Presence::indoors) return enters(goal);
           return goal.action_kind() == ActionKind::leave ||
                  (person.gathering() &&
                   person.gathering() == gathering_for(id, goal, party.route));
         });
}

bool PlanExecutor::is_ready_for_action(PartyId id) const {
  const agentlib::Members& members = members_of(id);
  if (plan_runs_[id].object())
    return std::ranges::none_of(
        members, [&](PersonId member) { return context_.person(member).is_on_task(); });
  for (const PersonId member : members) {
    const agentlib::GatheringId at = context_.person(member).gathering();
    if (!at || context_.population.gatherings()[at].formation.kind != Formation::Kind::queue)
      continue;
    const agentlib::Person& head =
        context_.person(context_.population.gatherings()[at].holders.front());
    return head.party == id && head.activity == Activity::holding;
  }
  return std::none_of(members.begin(), members.end(), [&](PersonId member) {
    const agentlib::Person& person = context_.person(member);
    return person.activity == Activity::settling && person.stance().since == never &&
           person.presence == Presence::outdoors;
  });
}

void PlanExecutor::start_action(PartyId id) {
  PlanRun& plan_run = plan_runs_[id];
  if (plan_run.object()) return leave_object(id);
  if (object_request_of(id)) return start_object_choice(id);
  plan_run.phase = Phase::staying;
  const Goal goal = goal_of(id);
  const bool has_next = plan_run.next_goal_index < plan_of(id).goals.size();
  Tick stay = has_next ? default_stay : never;
  if (goal.action_kind() == ActionKind::play &&
      !context_.population.clips()[goal.action->clip].loops)
    stay = static_cast<Tick>(
        std::ceil(context_.population.clips()[goal.action->clip].seconds() * ticks_per_second));
  set_timer(id, goal.stay.value_or(stay));
  if (const Pose pose = pose_for(goal.action_kind()); pose != Pose::standing) {
    context_.outbox.events.push_back(
        {"began", name_of(id),
         goal.action->name.empty()
             ? std::string(agentlib::pose_names[static_cast<std::size_t>(pose)])
             : goal.action->name,
         ""});
  }

  for (const PersonId member : members_of(id).to_vector()) {
    const Goal own = goal_of(id, member);
    if (own.action_kind() == ActionKind::leave) {
      leave_world(member, plan_run.destination ? goal_label(id) : "");
    } else if (!is_walking(member) && plan_run.motive != Motive::mind) {
      set_goal_pose(id, member);
    }
  }
}

void PlanExecutor::end_stay(PartyId id) {
  constexpr float step_aside_distance = 3;
  const agentlib::GatheringId queue =
      is_queue(goal_of(id)) ? plan_runs_[id].gathering() : agentlib::GatheringId{};
  const std::vector<Goal>& goals = plan_of(id).goals;
  const bool has_no_next_location = plan_runs_[id].next_goal_index >= goals.size() ||
                                    goals[plan_runs_[id].next_goal_index].has_no_location();
  advance_to_next_goal(id);
  if (!queue || !has_no_next_location) return;

  // People who have had their turn and have no further goal step aside for the next in the queue.
  agentlib::Gatherings& gatherings = context_.population.gatherings();
  agentlib::FormationSite aside = gatherings[queue].site;
  const Position head = aside.anchor;
  aside.place = {};
  for (const Vec2 direction :
       {-aside.approach, aside.approach, left_of(aside.approach), right_of(aside.approach)}) {
    const Position there{head.point + direction * step_aside_distance, head.level};
    if (context_.atlas.has_standing_room(there)) aside.anchor = there;
  }
  const agentlib::GatheringId done = gatherings.open({}, aside, aside.anchor.point);
  for (const PersonId member : members_of(id)) {
    if (context_.person(member).presence != Presence::outdoors) continue;
    context_.population.join_gathering(member, done, head.point);
    context_.population.set_pose(member, Pose::standing);
  }
}

}  // namespace throng::crowd
