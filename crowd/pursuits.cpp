#include "crowd/pursuits.h"

#include <ranges>

#include "base/text.h"

namespace throng::crowd {

using agentlib::Presence;
using agentlib::Progress;

PlanId Pursuits::file(Plan plan) {
  plan.velocity = {};
  const auto [entry, is_new] = plan_with_bytes_.try_emplace(to_bytes(plan));
  if (is_new) entry->second = plans_.add(std::move(plan));
  return entry->second;
}

PartyId Pursuits::add(GroupId group, PersonId owner, Motive motive, const Plan& plan) {
  stage_.population.add_party();
  const PartyId id = pursuits_.add({.group = group, .owner = owner, .motive = motive});
  set_plan(id, plan);
  return id;
}

PartyId Pursuits::add_copy(PartyId original, GroupId group) {
  const Pursuit& source = pursuits_[original];
  stage_.population.add_party();
  const PartyId id = pursuits_.add({.group = group,
                                    .motive = source.motive,
                                    .has_ridden = source.has_ridden,
                                    .plan = source.plan,
                                    .step = source.step,
                                    .destination = source.destination});
  pursuits_[id].set(&Particulars::velocity, source.particulars->velocity);
  return id;
}

void Pursuits::set_plan(PartyId id, const Plan& plan) {
  Pursuit& pursuit = pursuits_[id];
  pursuit.plan = file(plan);
  pursuit.set(&Particulars::velocity, plan.velocity);
  pursuit.step = draw_step(id, std::nullopt);
  pursuit.has_ridden = false;
  pursuit.destination = {};
  begin(id);
}

void Pursuits::set_errand(PartyId id, const Plan& plan, PlaceId place,
                          std::optional<Position> point) {
  pursuits_[id].set(&Particulars::aim_place, place);
  pursuits_[id].set(&Particulars::aim_point, point);
  set_plan(id, plan);
}

void Pursuits::set_owner(PartyId id, PersonId owner) {
  pursuits_[id].owner = owner;
  if (owner) pursuits_[id].group = stage_.person(owner).group;
}

void Pursuits::tell_minds(PartyId id, bool has_succeeded) {
  if (pursuits_[id].motive != Motive::mind) return;
  for (const PersonId member : members_of(id)) {
    stage_.minds.note_outcome(member, has_succeeded, pursuits_[id].destination);
  }
}

std::uint32_t Pursuits::draw_step(PartyId id, std::optional<std::uint32_t> after) const {
  const Plan& plan = plan_of(id);
  const auto count = static_cast<std::uint32_t>(plan.goals.size());
  if (plan.kind != Plan::Kind::choice) {
    const std::uint32_t next = after ? *after + 1 : 0;
    return plan.repeats && next == count ? 0 : next;
  }
  if (after && !plan.repeats) return count;
  const auto weight_of = [&](std::uint32_t step) {
    return step == after ? 0 : plan.goals[step].weight;
  };
  float total = 0;
  for (std::uint32_t step = 0; step < count; ++step) {
    total += weight_of(step);
  }
  float left = Random(stage_.seed, id.value, stage_.now(), "choice of goal").uniform(0, total);
  for (std::uint32_t step = 0; step < count; ++step) {
    left -= weight_of(step);
    if (left < 0) return step;
  }
  return after.value_or(count - 1);
}

Goal Pursuits::goal_of(PartyId id, PersonId person) const {
  const Pursuit& pursuit = pursuits_[id];
  const Plan& plan = plan_of(id);
  if (pursuit.step >= plan.goals.size()) return {};
  Goal goal = plan.goals[pursuit.step];
  if (pursuit.motive == Motive::mind) {
    goal.known_place = pursuit.particulars->aim_place;
    goal.point = pursuit.particulars->aim_point;
  }
  const bool is_on_the_way =
      plan.kind == Plan::Kind::sequence && !plan.repeats && pursuit.step + 1 < plan.goals.size();
  if (pursuit.motive != Motive::routine || is_on_the_way) return goal;

  const PersonId whose = person ? person : pursuit.owner;
  const auto fill = [&](auto& field, auto key) {
    const auto* value = field ? nullptr : stage_.roster.setting(key, pursuit.group, whose);
    if (value != nullptr) field = *value;
  };
  fill(goal.formation, &Conduct::formation);
  fill(goal.action, &Conduct::on_arrival);
  fill(goal.stay, &Conduct::stay);
  return goal;
}

std::string Pursuits::name_of(PartyId id) const {
  const Pursuit& pursuit = pursuits_[id];
  const std::string name = stage_.roster.name_of(pursuit.group);
  if (pursuit.owner) return agentlib::name_of(pursuit.owner);
  return name.empty() ? agentlib::name_of(members_of(id).front()) : name;
}

std::string Pursuits::goal_label(PartyId id) const {
  const Pursuit& pursuit = pursuits_[id];
  const city::City& city = stage_.atlas.city();
  if (pursuit.object()) return stage_.usables.name_of(pursuit.object());
  if (pursuit.phase == Phase::routing && !pursuit.point() && goal_of(id).is_anywhere() &&
      goal_of(id).action)
    return goal_of(id).action->name;
  if (pursuit.destination) return city.places[pursuit.destination].label();
  if (plan_of(id).kind == Plan::Kind::follow) return "the leader";
  if (plan_of(id).kind == Plan::Kind::escape) return "safety";
  if (!pursuit.point()) return std::string(unquoted(goal_of(id).place));
  return fmt::format("{:.1f}, {:.1f}", city.origin.x + pursuit.point()->point.x,
                     city.origin.y + pursuit.point()->point.y);
}

void Pursuits::schedule(PartyId id, Tick wait) {
  agenda_.erase({pursuits_[id].particulars->due, id});
  const Tick due = wait == never ? never : stage_.now() + std::max<Tick>(wait, 1);
  pursuits_[id].set(&Particulars::due, due);
  if (due != never) agenda_.emplace(due, id);
}

void Pursuits::set_aside(PartyId id) {
  Pursuit& pursuit = pursuits_[id];
  give_up_the_ride(id);
  ++pursuit.journey;
  pursuit.phase = Phase::idle;
  pursuit.set(&Particulars::onward, {});
  schedule(id, never);
  cancel_booking(id);
}

void Pursuits::begin(PartyId id) {
  set_aside(id);
  if (members_of(id).empty()) return;
  const Plan& plan = plan_of(id);
  agentlib::Population& population = stage_.population;
  population.set_haste(id, plan.haste);
  population.set_gathering(id, {});
  pursuits_[id].set(&Particulars::gathering, {});
  for (const PersonId member : members_of(id)) {
    population.halt(member);
    if (plan.kind == Plan::Kind::steered)
      population.drive(member, pursuits_[id].particulars->velocity);
  }
  if (plan.kind == Plan::Kind::follow) {
    pursuits_[id].destination = {};
    keep_up(id);
  } else if (pursuits_[id].step < plan.goals.size()) {
    head_for_goal(id);
  }
}

void Pursuits::reconsider(PartyId id) {
  const Phase phase = pursuits_[id].phase;
  if (phase == Phase::walking) {
    ask(id, Purpose::better_way);
  } else if (phase == Phase::gathering || phase == Phase::staying) {
    if (!can_stay_put(id)) return begin(id);
    pursuits_[id].phase = Phase::gathering;
    schedule(id, 1);
  }
}

void Pursuits::head_for_goal(PartyId id) {
  Pursuit& pursuit = pursuits_[id];
  const Plan& plan = plan_of(id);
  const Goal goal = goal_of(id);
  const Position here = stage_.population.departure_of(members_of(id).front());
  Random random(stage_.seed, id.value, stage_.now(), "where to");
  pursuit.set(&Particulars::point, goal.point);
  pursuit.next_step = draw_step(id, pursuit.step);

  if (plan.kind == Plan::Kind::errands) {
    // An interrupted errand resumes with the same destination.
    if (!pursuit.destination)
      pursuit.destination =
          stage_.errands.choose(here.point, stage_.roster.groups()[pursuit.group].network,
                                stage_.population.party(id).route.place, random);
  } else if (plan.kind == Plan::Kind::escape) {
    const Vec2 away =
        unit(plan.way_out != Vec2{} ? plan.way_out : random.near(here.point, 1) - plan.danger);
    const Vec2 refuge =
        Box::around({}, max_coordinate).nearest_to(plan.danger + away * plan.safe_distance);
    pursuit.set(&Particulars::point, goal.point.value_or(Position{refuge, ground_level}));
  } else {
    pursuit.destination = goal.known_place;
    if (goal.is_anywhere() && goal.verb() == Action::Kind::use) return look_for_object(id);
    if (goal.is_anywhere() && goal.formation) {
      pursuit.set(&Particulars::point, here);
    } else if (goal.is_anywhere()) {
      pursuit.phase = Phase::gathering;
      return schedule(id, 1);
    }
  }
  pursuit.phase = Phase::routing;
  ask(id, Purpose::setting_out);
}

void Pursuits::go_on(PartyId id) {
  pursuits_[id].step = pursuits_[id].next_step;
  pursuits_[id].has_ridden = false;
  pursuits_[id].destination = {};
  begin(id);
}

PersonId Pursuits::leader_of(PartyId id) const {
  const Plan& plan = plan_of(id);
  if (plan.leader)
    return stage_.person(plan.leader).presence == Presence::gone ? PersonId{} : plan.leader;
  const Group* group = &stage_.roster.groups()[plan.leading_group];
  while (group->merged_into) {
    group = &stage_.roster.groups()[group->merged_into];
  }
  return group->members.empty() ? PersonId{} : group->members.front();
}

// Followers steer after their leader outdoors, and get a route when the leader enters a building.
void Pursuits::keep_up(PartyId id) {
  Pursuit& pursuit = pursuits_[id];
  const PersonId leader = leader_of(id);
  if (!leader) return fail(id, "the leader has left");
  const PlaceId inside = stage_.person(leader).place();
  if (!inside) {
    if (pursuit.phase != Phase::trailing) set_aside(id);
    pursuit.phase = Phase::trailing;
    for (const PersonId member : members_of(id)) {
      stage_.population.trail(member, leader);
    }
  } else if (inside != pursuit.destination) {
    set_aside(id);
    pursuit.phase = Phase::routing;
    ask(id, Purpose::setting_out);
  }
  pursuit.destination = inside;
  schedule(id, ticks_per_second);
}

void Pursuits::hand_over(PersonId person, PartyId to) {
  const PartyId from = stage_.person(person).party;
  if (from == to) return;
  if (from && pursuits_[from].phase == Phase::riding) stage_.traffic.passengers().give_up(person);
  stage_.population.join(person, to);
  if (from) note_departure(from);

  const Phase phase = pursuits_[to].phase;
  const bool is_there =
      (phase == Phase::gathering || phase == Phase::staying) && is_at_goal(to, person);
  if (members_of(to).size() > 1) return take_in(to, person);
  if (!is_there || plan_of(to).kind == Plan::Kind::follow) return begin(to);
  take_up_pose(to, person);
  if (phase == Phase::gathering) schedule(to, 1);
}

void Pursuits::take_in(PartyId id, PersonId person) {
  switch (pursuits_[id].phase) {
    case Phase::walking:
      put_on_route(id, person);
      if (!stage_.person(person).takes_steps()) ask(id, Purpose::detour);
      return count_start(person);
    case Phase::confirming:
    case Phase::gathering:
    case Phase::staying:
      return is_at_goal(id, person) ? take_up_pose(id, person)
                                    : ask(id, Purpose::rejoining, person);
    case Phase::trailing:
      return stage_.population.trail(person, stage_.population.party(id).leader());
    case Phase::idle:
      if (plan_of(id).kind == Plan::Kind::steered)
        stage_.population.drive(person, pursuits_[id].particulars->velocity);
      return;
    case Phase::riding: return take_in_on_a_ride(id, person);
    case Phase::routing:
      if (pursuits_[id].trip.is_counted) count_start(person);
      return;
    case Phase::balked: return;
  }
}

void Pursuits::note_departure(PartyId id) {
  const Phase phase = pursuits_[id].phase;
  if (!members_of(id).empty() && phase == Phase::riding && !stage_.traffic.passengers().has(id))
    return go_on_from_a_stop(id);
  if (!members_of(id).empty()) return finish_if_all_arrived(id);
  // A stay's timer keeps running while the party is empty.
  if (phase != Phase::gathering && phase != Phase::staying) set_aside(id);
}

void Pursuits::dismiss(PersonId person) {
  const PartyId party = stage_.person(person).party;
  if (pursuits_[party].phase == Phase::riding) stage_.traffic.passengers().give_up(person);
  stage_.roster.strike_off(person, stage_.person(person).group);
  stage_.population.dismiss(person);
  note_departure(party);
}

void Pursuits::take_notice(const agentlib::Notice& notice) {
  const agentlib::Person& person = stage_.person(notice.person);
  if (person.presence == Presence::gone) return;
  if (notice.progress == Progress::arrived) {
    note_arrival(notice.person);
  } else if (notice.progress == Progress::stuck) {
    report_stuck(notice.person);
  } else if (notice.progress == Progress::queueing) {
    ask_for_better_way(notice.person);
  } else if (!is_walking(notice.person)) {
    ask(person.party, Purpose::approach, notice.person);
  } else {
    // If a lift has been removed, the old route is unusable.
    const city::PackedRoute& route = route_of(person, stage_.population.party(person.party));
    const std::vector<city::Waypoint> waypoints = route.waypoints.unpacked();
    const bool needs_a_lift =
        std::ranges::any_of(waypoints | std::views::drop(person.leg), &city::Waypoint::is_link);
    ask(person.party, needs_a_lift ? Purpose::detour : Purpose::better_way, notice.person);
  }
}

void Pursuits::report_stuck(PersonId person) {
  const Position at = stage_.population.departure_of(person);
  const city::Origin& origin = stage_.atlas.city().origin;
  std::string where = fmt::format("{:.1f}, {:.1f}", origin.x + at.point.x, origin.y + at.point.y);
  for (const city::Holder& holder : stage_.atlas.holders_of(at)) {
    if (holder.kind == "block") break;
    if (holder.name.empty()) continue;
    where = fmt::format("{}, at {}", holder.name, where);
    break;
  }
  stage_.outbox.events.push_back(
      {"stuck", agentlib::name_of(person), where, stage_.population.explain_standstill(person)});
}

void Pursuits::keep_appointments() {
  while (!agenda_.empty() && agenda_.begin()->first <= stage_.now()) {
    const PartyId id = agenda_.extract(agenda_.begin()).value().second;
    Pursuit& pursuit = pursuits_[id];
    pursuit.set(&Particulars::due, never);
    if (plan_of(id).kind == Plan::Kind::follow) {
      if (!members_of(id).empty()) keep_up(id);
    } else if (pursuit.phase == Phase::riding) {
      tire_of_waiting(id);
    } else if (pursuit.phase == Phase::balked) {
      go_on(id);
    } else if (pursuit.phase == Phase::staying) {
      end_stay(id);
    } else if (!members_of(id).empty()) {
      constexpr Tick between_looks = 5;
      is_ready(id) ? act(id) : schedule(id, between_looks);
    }
  }
}

void Pursuits::save(ArchiveWriter& archive) const {
  archive.write(fields(*this));
}

void Pursuits::restore(ArchiveReader& archive) {
  auto state = fields(*this);
  archive.read(state);
  is_setting_up_ = false;
  for (const PlanId id : plans_.ids()) {
    plan_with_bytes_.emplace(to_bytes(plans_[id]), id);
  }
}

}  // namespace throng::crowd
