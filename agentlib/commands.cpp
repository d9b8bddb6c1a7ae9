// Population's commands for parties, routes and activities.

#include "agentlib/population.h"
#include "agentlib/route_review.h"

namespace throng::agentlib {
namespace {

/// Drops the first `dropped` waypoints and appends `onward`. Packing rounds the rest once more.
city::PackedRoute joined(const city::PackedRoute& route, std::uint32_t dropped,
                         const city::Route& onward) {
  constexpr float same_point = 0.05F;
  std::vector<city::Waypoint> all = route.waypoints.unpacked();
  all.erase(all.begin(), all.begin() + dropped);
  const bool is_at_its_start =
      distance(all.back().point, onward.waypoints.front().point) < same_point;
  all.insert(all.end(), onward.waypoints.begin() + (is_at_its_start ? 1 : 0),
             onward.waypoints.end());
  return city::pack({std::move(all), onward.place, onward.entrance});
}

}  // namespace

void Population::find_pace(Party& party, float least) const {
  party.pace = infinity;
  for (const PersonId id : party.members) {
    if (people_[id].manner.flocks) party.pace = std::min(party.pace, people_[id].free_speed());
    if (party.pace == least) return;
  }
}

void Population::leave_party(PersonId id) {
  const Person& person = people_[id];
  if (!person.party) return;
  Party& party = people_.edit(person.party);
  party.members.erase(id);
  if (party.members.size() == 1) stir(party.members.front());
  if (!person.manner.flocks) party.arrangements.edit().loners.erase(id);
  if (person.manner.flocks && person.free_speed() == party.pace) find_pace(party, party.pace);
  if (party.gathering && person.activity == Activity::walking)
    gatherings_.expect(party.gathering, -1);
  if (party.members.empty()) party = {.haste = party.haste};
}

void Population::join(PersonId id, PartyId party) {
  leave_party(id);
  Person& person = people_.edit(id);
  person.party = party;
  Party& joined = people_.edit(party);
  if (joined.members.size() == 1) stir(joined.members.front());
  joined.members.insert(id);
  if (!person.manner.flocks) joined.arrangements.edit().loners.insert(id);
  if (person.manner.flocks) joined.pace = std::min(joined.pace, person.free_speed());
  halt(id);
}

void Population::set_group(PersonId id, GroupId group) {
  Person& person = people_.edit(id);
  person.group = group;
  stir(id);
  // Flocking members of a group share the same lane.
  const std::uint32_t owner = person.manner.flocks ? group.value : ~id.value;
  const float kept_right = Random(seed_, owner, 0, "lane").uniform(0.4F, 0.95F);
  person.lane = atlas_.city().driving_side == city::Side::right ? kept_right : 1 - kept_right;
}

void Population::set_manner(PersonId id, const Manner& manner) {
  Person& person = people_.edit(id);
  if (Manner::fields(std::as_const(person.manner)) == Manner::fields(manner)) return;
  const float old_pace = person.manner.flocks ? person.free_speed() : 0;
  person.manner = manner;
  set_group(id, person.group);
  if (!person.party) return;
  Party& party = people_.edit(person.party);
  if (party.is_loner(id) == manner.flocks) {
    Members& loners = party.arrangements.edit().loners;
    manner.flocks ? loners.erase(id) : loners.insert(id);
  }
  if (old_pace == party.pace) find_pace(party, old_pace);
  if (manner.flocks) party.pace = std::min(party.pace, person.free_speed());
}

void Population::sway(PersonId id, float vigour, float resolve, std::vector<Ballot> ballots) {
  const Boxed<Sway>& before = people_[id].sway();
  const bool is_none = vigour == 1 && ballots.empty();
  if (is_none && !before) return;
  // A person who already has ballots is steered often, and needs no waking.
  if (!before || (before->ballots.empty() && !ballots.empty())) people_.wake(id);
  Boxed<Sway>& sway = people_.edit(id).amend().sway;
  if (is_none) {
    sway = {};
    return;
  }
  if (!sway) sway = Sway{.way = {1, 0}};
  sway->vigour = vigour;
  sway->resolve = resolve;
  sway->ballots = std::move(ballots);
}

void Population::begin(PersonId id, Activity activity) {
  Person& person = people_.edit(id);
  person.activity = activity;
  stir(id);
  person.best_distance = infinity;
  person.progress_at = tick_;
  person.waits_until = 0;
  people_.wake(id);
  if (person.presence != Presence::indoors) return;
  if (activity == Activity::standing) {
    emerging_.erase(id);
  } else if (emerging_.insert(id).second) {
    person.headway = {person.spot().point, tick_};
  }
}

void Population::halt(PersonId id) {
  interrupt(id);
  const GatheringId gathering = people_[id].gathering();
  if (gathering && gatherings_[gathering].formation.kind == Formation::Kind::queue)
    give_up_spot(id);
  begin(id, Activity::standing);
  people_.edit(id).drop_own_route();
}

void Population::set_route(PartyId party, const city::Route& route) {
  people_.edit(party).route = city::pack(route);
}

void Population::set_gathering(PartyId party, GatheringId gathering) {
  const Members& members = people_.party(party).members;
  const auto walking = std::count_if(members.begin(), members.end(), [&](PersonId id) {
    return people_[id].activity == Activity::walking;
  });
  if (const GatheringId former = std::exchange(people_.edit(party).gathering, gathering))
    gatherings_.expect(former, -walking);
  if (gathering) gatherings_.expect(gathering, walking);
}

bool Population::set_off(PersonId id) {
  const GatheringId gathering = party(people_[id].party).gathering;
  if (gathering && people_[id].activity != Activity::walking) gatherings_.expect(gathering, 1);
  const auto leg = leg_to_join(party(people_[id].party).route, departure_of(id), atlas_);
  set_off(id, {});
  people_.edit(id).leg = leg.value_or(1);
  return leg.has_value();
}

void Population::set_off(PersonId id, const city::Route& route) {
  give_up_spot(id);
  Person& person = people_.edit(id);
  if (person.activity != Activity::walking) person.headway = {departure_of(id).point, tick_};
  person.activity = Activity::walking;
  redirect(id, route);
}

void Population::redirect(PersonId id, const city::Route& route) {
  Person& person = people_.edit(id);
  person.drop_own_route();
  if (!route.empty()) person.amend().own_route = city::pack(route);
  person.leg = 1;
  begin(id, person.activity);
}

void Population::extend_route(PartyId party, const city::Route& onward) {
  /// A person who strays looks back this many legs for the route.
  constexpr std::uint32_t legs_kept_behind = 3;
  city::PackedRoute& route = people_.edit(party).route;
  auto rearmost = static_cast<std::uint32_t>(route.waypoints.size() - 1);
  for (const PersonId id : people_.party(party).members) {
    Person& person = people_.edit(id);
    if (person.activity != Activity::walking) {
      person.drop_own_route();
      person.leg = static_cast<std::uint32_t>(route.waypoints.size() - 1);
    }
    if (person.own_route().empty()) rearmost = std::min(rearmost, person.leg);
  }
  const std::uint32_t dropped = rearmost - std::min(rearmost, legs_kept_behind);
  route = joined(route, dropped, onward);

  for (const PersonId id : people_.party(party).members) {
    Person& person = people_.edit(id);
    if (person.own_route().empty()) {
      person.leg -= dropped;
    } else {
      person.amend().own_route = joined(person.own_route(), 0, onward);
    }
    if (person.activity != Activity::walking) begin(id, Activity::walking);
    stir(id);
  }
}

void Population::give_spot(const Gatherings::Assignment& assignment) {
  Person& person = people_.edit(assignment.person);
  person.amend().spot = assignment.spot;
  person.amend().stance.facing = assignment.facing;
  if (person.activity == Activity::holding || person.activity == Activity::settling)
    begin(assignment.person, Activity::settling);
}

void Population::give_up_spot(PersonId id) {
  if (!people_[id].gathering()) return;
  const GatheringId gathering = std::exchange(people_.edit(id).amend().gathering, {});
  for (const Gatherings::Assignment& move : gatherings_.leave(gathering, id)) {
    give_spot(move);
  }
}

// Rather than push through a gathering, a person swaps spots with a neighbour. A swap must reduce
// the sum of their squared distances to the spots, so swapping terminates. In a queue, only people
// who have not yet reached their spots swap.
void Population::trade_spots(PersonId id) {
  constexpr float reach = 1.3F;
  constexpr float worth_the_bother = 0.1F;
  const Person& person = people_[id];
  const bool is_queue = gatherings_[person.gathering()].formation.kind == Formation::Kind::queue;
  const Body body = *people_.body_of(id);
  std::pair<float, PersonId> best{worth_the_bother, {}};
  for (const Sighting& neighbour : people_.within({body.position, reach}, body.z)) {
    const Person& other = people_[neighbour.body.id];
    const bool can_trade = other.activity == Activity::settling
                               ? !is_queue || other.stance().since == never
                               : other.activity == Activity::holding && !is_queue;
    if (other.gathering() != person.gathering() || !can_trade ||
        (is_queue && person.stance().since != never))
      continue;
    const float gain =
        dot(neighbour.body.position - body.position, person.spot().point - other.spot().point);
    best = std::max(best, {gain, neighbour.body.id});
  }
  if (!best.second) return;
  for (const Gatherings::Assignment& move : gatherings_.swap(person.gathering(), id, best.second)) {
    give_spot(move);
  }
}

void Population::gather(PersonId id, GatheringId gathering, Vec2 near) {
  give_up_spot(id);
  const auto assignment = gatherings_.take(gathering, id, near, atlas_);
  if (!assignment) return;
  people_.edit(id).amend().gathering = gathering;
  people_.edit(id).drop_own_route();
  begin(id, Activity::settling);
  give_spot(*assignment);
}

void Population::strike(PersonId id, Pose pose, ClipId clip, Vec2 facing) {
  Person& person = people_.edit(id);
  if (person.presence == Presence::indoors) return;
  if (!person.gathering() && person.activity != Activity::settling &&
      person.activity != Activity::holding) {
    person.amend().spot = departure_of(id);
    person.amend().stance.facing = {};
  }
  person.amend().stance = {pose, clip, facing == Vec2{} ? person.stance().facing : facing};
  begin(id, Activity::settling);
}

void Population::trail(PersonId id, PersonId leader) {
  if (party(people_[id].party).leader() != leader)
    people_.edit(people_[id].party).arrangements.edit().leader = leader;
  if (people_[id].activity == Activity::trailing) return;
  give_up_spot(id);
  halt(id);
  begin(id, Activity::trailing);
}

void Population::drive(PersonId id, Vec2 velocity) {
  people_.edit(people_[id].party).arrangements.edit().drive = velocity;
  give_up_spot(id);
  begin(id, Activity::steered);
}

}  // namespace throng::agentlib
