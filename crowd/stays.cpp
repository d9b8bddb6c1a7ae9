// PlanExecutor: what the members of a party do at a goal.

#include "agentlib/flock.h"
#include "crowd/pursuits.h"

namespace throng::crowd {
namespace {

using agentlib::Activity;
using agentlib::Formation;
using agentlib::Pose;
using agentlib::Presence;
using Verb = Action::Kind;

/// The stay at any goal but the last, unless the goal sets its own.
constexpr Tick usual_stay = 10 * ticks_per_second;
/// The next route takes a second to arrive, so an errand's stay totals 8 to 12 s.
constexpr Tick shortest_errand_stay = 7 * ticks_per_second;
constexpr Tick errand_stay_spread = 4 * ticks_per_second;

Pose pose_for(Verb verb) {
  switch (verb) {
    case Verb::sit: return Pose::sitting;
    case Verb::applaud: return Pose::applauding;
    case Verb::talk: return Pose::talking;

    case Verb::play: return Pose::playing;
    default: return Pose::standing;
  }
}

bool is_queue(const Goal& goal) {
  return goal.formation && goal.formation->kind == Formation::Kind::queue;
}

/// People whose routes end in the same grid cell share a gathering.
Vec2 roughly(Vec2 point) {
  constexpr float grain = 10;
  return Vec2{std::floor(point.x / grain) + 0.5F, std::floor(point.y / grain) + 0.5F} * grain;
}

}  // namespace

bool Pursuits::is_passed_through(PartyId id) const {
  const Pursuit& pursuit = pursuits_[id];
  const std::vector<Goal>& goals = plan_of(id).goals;
  if (pursuit.next_step >= goals.size() || goals[pursuit.next_step].is_anywhere() ||
      pursuit.next_step == pursuit.step || pursuit.ride() ||
      goals[pursuit.next_step].means == Goal::Means::bus)
    return false;
  const Goal goal = goal_of(id);
  return !goal.formation && !goal.action && !goal.stay &&
         !stage_.population.party(id).route.entrance;
}

bool Pursuits::enters(const Goal& goal) {
  const Verb verb = goal.verb();
  return verb == Verb::enter || verb == Verb::leave || (verb == Verb::stay && !goal.formation);
}

agentlib::GatheringId Pursuits::gathering_for(PartyId id, const Goal& goal,
                                              const city::PackedRoute& route) {
  constexpr float small_place = 40;
  constexpr float well_inside = 4;
  if (pursuits_[id].ride()) return gathering_at_the_stop(id);
  if (const ObjectId object = pursuits_[id].object()) {
    const Position aside = stage_.usables.aside_of(object);
    return stage_.population.gatherings().open({}, {{}, aside, {0, 1}}, aside.point);
  }
  // Gatherings are never freed, so none is opened for the countless points that minds visit.
  const bool is_a_short_call =
      (plan_of(id).kind == Plan::Kind::errands || pursuits_[id].particulars->aim_point) &&
      !goal.formation && !goal.action;
  if (is_a_short_call || goal.verb() == Verb::leave || (route.entrance && enters(goal))) return {};

  const city::Atlas& atlas = stage_.atlas;
  const Position end{route.waypoints.back().point, route.waypoints.back().level};
  const Vec2 last_leg = route.leg_to(route.waypoints.size() - 1).direction();
  const Formation formation = goal.formation.value_or(Formation());
  agentlib::Venue venue{{}, end, last_leg == Vec2{} ? Vec2{0, 1} : last_leg};
  Vec2 landmark = plan_of(id).kind == Plan::Kind::escape ? roughly(end.point) : end.point;
  const auto anchor_at = [&](Position at) {
    if (atlas.has_standing_room(at)) venue.anchor = at;
  };

  if (route.place && !route.entrance) {
    const city::Place& place = atlas.city().places[route.place];
    venue.place = route.place;
    if (goal.formation || length(place.shape.bounds().size()) < small_place) {
      anchor_at(place.position);
      landmark = {};
    } else {
      const Position inside{end.point + venue.approach * well_inside, end.level};
      if (place.holds(inside)) anchor_at(inside);
      landmark = roughly(end.point);
    }
  }
  return stage_.population.gatherings().open(formation, venue, landmark);
}

void Pursuits::note_arrival(PersonId person) {
  const PartyId id = stage_.person(person).party;
  // Another member's arrival in the same tick may already have sent the party on.
  if (is_walking(person) || pursuits_[id].phase == Phase::routing) return;
  if (pursuits_[id].phase == Phase::walking && is_passed_through(id)) {
    return pursuits_[id].particulars->onward.empty() ? finish_if_all_arrived(id) : pass_on(id);
  }
  if (pursuits_[id].ride()) {
    receive(id, person);
    return finish_if_all_arrived(id);
  }
  ++trips_.arrived;
  const bool leaves = goal_of(id, person).verb() == Verb::leave;
  stage_.outbox.arrived.push_back(person);
  const std::string exit = leaves ? goal_label(id) : "";
  if (!leaves) receive(id, person);
  if (pursuits_[id].object()) lend_to_object(id, person);
  finish_if_all_arrived(id);
  if (leaves) see_off(person, exit);
}

void Pursuits::see_off(PersonId person, std::string goal) {
  // A person can leave by a different exit from the rest of the group, or by none.
  const std::vector<city::Holder> holders =
      stage_.atlas.holders_of(stage_.population.position_of(person));
  const auto exit = std::ranges::find(holders, "exit", &city::Holder::kind);
  if (exit != holders.end()) goal = exit->name.empty() ? exit->kind : exit->name;
  stage_.outbox.exits_taken.push_back(goal.empty() ? "elsewhere" : std::move(goal));
  dismiss(person);
}

void Pursuits::receive(PartyId id, PersonId person) {
  const agentlib::Party& party = stage_.population.party(id);
  if (stage_.person(person).presence != Presence::outdoors) return;
  const agentlib::GatheringId gathering =
      gathering_for(id, goal_of(id, person), route_of(stage_.person(person), party));
  if (!gathering) return;

  Vec2 near = stage_.population.departure_of(person).point;
  if (is_in_a_flock(stage_.person(person), party)) {
    for (const PersonId member : party.members) {
      if (stage_.person(member).gathering() == gathering) near = stage_.person(member).spot().point;
    }
  }
  stage_.population.gather(person, gathering, near);
  take_up_pose(id, person);
}

bool Pursuits::is_at_goal(PartyId id, PersonId person) const {
  const Pursuit& pursuit = pursuits_[id];
  if (!pursuit.destination && !pursuit.point()) return true;
  const agentlib::Person& who = stage_.person(person);
  return who.place() ? who.place() == pursuit.destination
                     : who.gathering() && who.gathering() == pursuit.gathering();
}

void Pursuits::take_up_pose(PartyId id, PersonId person) {
  const Goal goal = goal_of(id, person);
  const bool waits_in_turn = is_queue(goal) && pursuits_[id].phase != Phase::staying;
  if (!goal.action || waits_in_turn || pursuits_[id].ride())
    return stage_.population.strike(person, Pose::standing);

  Vec2 to_companions;
  if (goal.verb() == Verb::talk && members_of(id).size() <= agentlib::largest_flock) {
    const auto spot_of = [&](PersonId member) {
      const agentlib::Person& who = stage_.person(member);
      return who.gathering() ? who.spot().point : stage_.population.departure_of(member).point;
    };
    for (const PersonId member : members_of(id)) {
      to_companions += spot_of(member) - spot_of(person);
    }
  }
  stage_.population.strike(person, pose_for(goal.verb()), goal.action->clip, unit(to_companions));
}

void Pursuits::finish_if_all_arrived(PartyId id) {
  Pursuit& pursuit = pursuits_[id];
  const agentlib::Members& members = members_of(id);
  if (pursuit.phase != Phase::walking ||
      std::any_of(members.rbegin(), members.rend(),
                  [&](PersonId member) { return is_walking(member); }))
    return;
  if (pursuit.ride()) return wait_for_the_bus(id);
  if (plan_of(id).kind == Plan::Kind::follow) {
    pursuit.phase = Phase::staying;
    return;
  }
  if (is_passed_through(id)) {
    // The onward route has not arrived in time, so the next goal becomes a separate trip.
    trips_.arrived += members.size();
    for (const PersonId member : members) {
      stage_.outbox.arrived.push_back(member);
    }
    stage_.outbox.events.push_back({"passed", name_of(id), goal_label(id), ""});
    return go_on(id);
  }

  const PersonId first = members.front();
  const bool overflows =
      pursuit.gathering() && stage_.population.gatherings()[pursuit.gathering()].fringe > 0;
  const bool is_checked = pursuit.motive == Motive::order && pursuit.destination && !overflows &&
                          goal_of(id).verb() != Verb::leave;
  if (!is_checked) return begin_stay(id);
  pursuit.phase = Phase::confirming;
  const agentlib::Person& person = stage_.person(first);
  stage_.outbox.confirmations.push_back(
      {remember({id, pursuit.journey, Purpose::confirmation}), name_of(id),
       person.gathering() ? person.spot() : stage_.population.position_of(first),
       route_of(person, stage_.population.party(id)).place});
}

void Pursuits::take_confirmation(std::uint64_t tag, bool is_inside) {
  if (const auto question = recall(tag))
    is_inside ? begin_stay(question->party)
              : fail(question->party, "the route ended outside the place");
}

void Pursuits::begin_stay(PartyId id) {
  Pursuit& pursuit = pursuits_[id];
  stage_.outbox.outcomes.push_back(
      {name_of(id), goal_label(id), "", pursuit.motive == Motive::order});
  pursuit.phase = Phase::gathering;
  if (!pursuit.object()) tell_minds(id, true);
  const Goal goal = goal_of(id);
  if (plan_of(id).kind != Plan::Kind::errands || goal.action || goal.stay || goal.formation)
    return schedule(id, 1);
  pursuit.phase = Phase::staying;
  schedule(id, shortest_errand_stay +
                   Random(stage_.seed, id.value, stage_.now(), "stay").below(errand_stay_spread));
}

bool Pursuits::can_stay_put(PartyId id) {
  const agentlib::Party& party = stage_.population.party(id);
  return !party.route.empty() && plan_of(id).kind != Plan::Kind::follow &&
         std::all_of(party.members.begin(), party.members.end(), [&](PersonId member) {
           const Goal goal = goal_of(id, member);
           const agentlib::Person& person = stage_.person(member);
           if (person.presence == Presence::indoors) return enters(goal);
           return goal.verb() == Verb::leave ||
                  (person.gathering() &&
                   person.gathering() == gathering_for(id, goal, party.route));
         });
}

bool Pursuits::is_ready(PartyId id) const {
  const agentlib::Members& members = members_of(id);
  if (pursuits_[id].object())
    return std::ranges::none_of(members,
                                [&](PersonId member) { return stage_.person(member).is_lent(); });
  for (const PersonId member : members) {
    const agentlib::GatheringId at = stage_.person(member).gathering();
    if (!at || stage_.population.gatherings()[at].formation.kind != Formation::Kind::queue)
      continue;
    const agentlib::Person& head =
        stage_.person(stage_.population.gatherings()[at].holders.front());
    return head.party == id && head.activity == Activity::holding;
  }
  return std::none_of(members.begin(), members.end(), [&](PersonId member) {
    const agentlib::Person& person = stage_.person(member);
    return person.activity == Activity::settling && person.stance().since == never &&
           person.presence == Presence::outdoors;
  });
}

void Pursuits::act(PartyId id) {
  Pursuit& pursuit = pursuits_[id];
  if (pursuit.object()) return leave_object(id);
  if (wish_of(id)) return look_for_object(id);
  pursuit.phase = Phase::staying;
  const Goal goal = goal_of(id);
  const bool has_next = pursuit.next_step < plan_of(id).goals.size();
  Tick stay = has_next ? usual_stay : never;
  if (goal.verb() == Verb::play && !stage_.population.clips()[goal.action->clip].loops)
    stay = static_cast<Tick>(
        std::ceil(stage_.population.clips()[goal.action->clip].seconds() * ticks_per_second));
  schedule(id, goal.stay.value_or(stay));
  if (const Pose pose = pose_for(goal.verb()); pose != Pose::standing) {
    stage_.outbox.events.push_back(
        {"began", name_of(id),
         goal.action->name.empty()
             ? std::string(agentlib::pose_names[static_cast<std::size_t>(pose)])
             : goal.action->name,
         ""});
  }

  for (const PersonId member : members_of(id).listed()) {
    const Goal own = goal_of(id, member);
    if (own.verb() == Verb::leave) {
      see_off(member, pursuit.destination ? goal_label(id) : "");
    } else if (!is_walking(member) && pursuit.motive != Motive::mind) {
      take_up_pose(id, member);
    }
  }
}

void Pursuits::end_stay(PartyId id) {
  constexpr float a_few_steps = 3;
  const agentlib::GatheringId queue =
      is_queue(goal_of(id)) ? pursuits_[id].gathering() : agentlib::GatheringId{};
  const std::vector<Goal>& goals = plan_of(id).goals;
  const bool lingers =
      pursuits_[id].next_step >= goals.size() || goals[pursuits_[id].next_step].is_anywhere();
  go_on(id);
  if (!queue || !lingers) return;

  // People who have had their turn and have no further goal step aside for the next in the queue.
  agentlib::Gatherings& gatherings = stage_.population.gatherings();
  agentlib::Venue aside = gatherings[queue].venue;
  const Position head = aside.anchor;
  aside.place = {};
  for (const Vec2 direction :
       {-aside.approach, aside.approach, left_of(aside.approach), right_of(aside.approach)}) {
    const Position there{head.point + direction * a_few_steps, head.level};
    if (stage_.atlas.has_standing_room(there)) aside.anchor = there;
  }
  const agentlib::GatheringId done = gatherings.open({}, aside, aside.anchor.point);
  for (const PersonId member : members_of(id)) {
    if (stage_.person(member).presence != Presence::outdoors) continue;
    stage_.population.gather(member, done, head.point);
    stage_.population.strike(member, Pose::standing);
  }
}

}  // namespace throng::crowd
