#include "agentlib/walk_commands.h"

#include "agentlib/fields/travel_field.h"
#include "agentlib/groups/audience.h"
#include "agentlib/shards/agent_directory.h"
#include "agentlib/steering/flock.h"
#include "agentlib/steering/route_follower.h"

namespace throng::agentlib {
namespace {

/// Drops the first `dropped` waypoints and appends `onward`. Packing rounds the rest once more.
city::PackedRoute joined(const city::PackedRoute& route, std::uint32_t dropped,
                         const city::Route& onward) {
  constexpr float same_point = 0.05F;
  std::vector<city::Waypoint> all = route.waypoints.unpacked();
  all.erase(all.begin(), all.begin() + dropped);
  const std::vector<city::Waypoint>& added = onward.waypoints;
  const bool is_at_its_start = distance(all.back().point, added.front().point) < same_point;
  all.insert(all.end(), added.begin() + (is_at_its_start ? 1 : 0), added.end());
  return city::pack({std::move(all), onward.place, onward.entrance});
}

float remaining_distance(const Person& person, const city::PackedRoute& route, Vec2 position) {
  float metres = distance(position, route.waypoints[person.leg].point);
  for (std::size_t leg = person.leg + 1; leg < route.waypoints.size(); ++leg) {
    metres += route.leg_to(leg).length();
  }
  return metres;
}

/// Whether the person has left a companion well behind, and can wait without obstructing others.
bool should_wait(PersonId id, const AgentDirectory& people, Tick tick) {
  constexpr float crowding_radius = 1.5F;
  constexpr int max_strangers = 2;
  const Person& person = people[id];
  const Party& party = people.party(person.party);
  const Body body = *people.body_of(id);
  const auto near = people.within({body.position, crowding_radius}, body.z);
  const auto is_stranger = [&](const NeighbourState& other) { return !party.has(other.body.id); };
  if (std::ranges::count_if(near, is_stranger) > max_strangers) return false;

  // A person who is already waiting lets the companion come closer than the stopping threshold.
  const float max_lead = separation_distance(party) / (person.waits_until >= tick ? 2.0F : 1.0F);
  const float mine = remaining_distance(person, route_of(person, party), body.position);
  return std::ranges::any_of(party.members, [&](PersonId member) {
    const Person& other = people[member];
    const std::optional<Body> theirs = people.body_of(member);
    return other.walk_options.flocks && other.activity == Activity::walking && theirs &&
           distance(theirs->position, body.position) > max_lead &&
           remaining_distance(other, route_of(other, party), theirs->position) >
               mine + max_lead / 2;
  });
}

}  // namespace

void WalkCommands::update_shared_speed(Party& party, float min_speed) const {
  party.shared_speed = infinity;
  for (const PersonId id : party.members) {
    if (people_[id].walk_options.flocks)
      party.shared_speed = std::min(party.shared_speed, people_[id].free_speed());
    if (party.shared_speed == min_speed) return;
  }
}

void WalkCommands::leave_party(PersonId id) {
  const Person& person = people_[id];
  if (!person.party) return;
  Party& party = people_.edit(person.party);
  party.members.erase(id);
  if (party.members.size() == 1) state_.mark_dirty(party.members.front());
  if (!person.walk_options.flocks) party.cold.edit().non_flocking.erase(id);
  if (person.walk_options.flocks && person.free_speed() == party.shared_speed)
    update_shared_speed(party, party.shared_speed);
  if (party.gathering && person.activity == Activity::walking)
    state_.gatherings.expect(party.gathering, -1);
  if (party.members.empty()) party = {.speed_factor = party.speed_factor};
}

PartyId WalkCommands::add_party() {
  return people_.add_party();
}

void WalkCommands::remove_party(PartyId party) {
  people_.remove_party(party);
}

void WalkCommands::join(PersonId id, PartyId party) {
  leave_party(id);
  Person& person = people_.edit(id);
  person.party = party;
  Party& joined = people_.edit(party);
  if (joined.members.size() == 1) state_.mark_dirty(joined.members.front());
  joined.members.insert(id);
  if (!person.walk_options.flocks) joined.cold.edit().non_flocking.insert(id);
  if (person.walk_options.flocks)
    joined.shared_speed = std::min(joined.shared_speed, person.free_speed());
  halt(id);
}

void WalkCommands::set_group(PersonId id, GroupId group) {
  Person& person = people_.edit(id);
  person.group = group;
  state_.mark_dirty(id);
  // Flocking members of a group share the same lane.
  const std::uint32_t owner = person.walk_options.flocks ? group.value : ~id.value;
  const float kept_right = Random(state_.seed, owner, 0, "lane").uniform(0.4F, 0.95F);
  person.lane =
      state_.atlas.city().driving_side == city::DrivingSide::right ? kept_right : 1 - kept_right;
}

void WalkCommands::set_walk_options(PersonId id, const WalkOptions& walk_options) {
  Person& person = people_.edit(id);
  if (WalkOptions::fields(std::as_const(person.walk_options)) == WalkOptions::fields(walk_options))
    return;
  const float old_speed = person.walk_options.flocks ? person.free_speed() : 0;
  const bool changes_eagerness = walk_options.eagerness != person.walk_options.eagerness;
  person.walk_options = walk_options;
  if (changes_eagerness && person.gathering() &&
      is_audience(state_.gatherings[person.gathering()])) {
    const Gathering& audience = state_.gatherings[person.gathering()];
    const auto index = std::ranges::find(audience.holders, id) - audience.holders.begin();
    assign_spots(std::array{
        Gatherings::Assignment{id, audience.position_of(index), person.stance().facing}});
  }
  set_group(id, person.group);
  if (!person.party) return;
  Party& party = people_.edit(person.party);
  if (party.is_non_flocking(id) == walk_options.flocks) {
    Members& loners = party.cold.edit().non_flocking;
    walk_options.flocks ? loners.erase(id) : loners.insert(id);
  }
  if (old_speed == party.shared_speed) update_shared_speed(party, old_speed);
  if (walk_options.flocks) party.shared_speed = std::min(party.shared_speed, person.free_speed());
}

void WalkCommands::set_speed_factor(PartyId party, float speed_factor) {
  people_.edit(party).speed_factor = speed_factor;
}

void WalkCommands::start_activity(PersonId id, Activity activity) {
  Person& person = people_.edit(id);
  // Somebody who stands is not steered, so their tracker is out of date.
  if (person.activity == Activity::standing && activity != Activity::standing)
    person.progress_tracker = {view_.start_position_of(id).point, state_.tick};
  person.activity = activity;
  state_.mark_dirty(id);
  person.best_distance = infinity;
  person.progress_at = state_.tick;
  person.waits_until = 0;
  if (person.cold.is_edited())
    std::tie(person.edit_cold().field, person.edit_cold().via_leg) = std::pair(FieldId{}, 0);
  people_.wake(id);
  if (person.presence != Presence::indoors) return;
  if (activity == Activity::standing) {
    state_.waiting_to_spawn.erase(id);
  } else if (state_.waiting_to_spawn.insert(id).second) {
    person.progress_tracker = {person.spot().point, state_.tick};
  }
}

void WalkCommands::halt(PersonId id) {
  if (const Person& person = people_[id]; person.is_on_task())
    state_.encounters.records.push_back({Encounter::Kind::interrupted, id, person.task()->object});
  const GatheringId gathering = people_[id].gathering();
  if (gathering && state_.gatherings[gathering].is_queue()) release_spot(id);
  start_activity(id, Activity::standing);
  people_.edit(id).drop_own_route();
}

void WalkCommands::halt_and_release_spot(PersonId id) {
  release_spot(id);
  halt(id);
}

void WalkCommands::set_route(PartyId party, const city::Route& route) {
  people_.edit(party).route = city::pack(route);
}

void WalkCommands::set_gathering(PartyId party, GatheringId gathering) {
  const auto walking = std::ranges::count_if(people_.party(party).members, [&](PersonId id) {
    return people_[id].activity == Activity::walking;
  });
  if (const GatheringId former = std::exchange(people_.edit(party).gathering, gathering))
    state_.gatherings.expect(former, -walking);
  if (gathering) state_.gatherings.expect(gathering, walking);
}

void WalkCommands::set_arrival_distance(PartyId party, float metres) {
  people_.edit(party).arrival_distance = metres;
}

void WalkCommands::set_enters_building(PersonId id, bool enters_building) {
  people_.edit(id).enters_building = enters_building;
}

bool WalkCommands::set_off(PersonId id) {
  const Party& party = people_.party(people_[id].party);
  if (party.gathering && people_[id].activity != Activity::walking)
    state_.gatherings.expect(party.gathering, 1);
  const auto leg = leg_to_join(party.route, view_.start_position_of(id), state_.atlas);
  set_off(id, {});
  people_.edit(id).leg = leg.value_or(1);
  return leg.has_value();
}

void WalkCommands::set_off(PersonId id, const city::Route& route) {
  release_spot(id);
  Person& person = people_.edit(id);
  if (person.activity != Activity::walking)
    person.progress_tracker = {view_.start_position_of(id).point, state_.tick};
  person.activity = Activity::walking;
  reroute(id, route);
}

void WalkCommands::reroute(PersonId id, const city::Route& route) {
  Person& person = people_.edit(id);
  person.drop_own_route();
  if (!route.empty()) person.edit_cold().own_route = city::pack(route);
  person.leg = 1;
  start_activity(id, person.activity);
}

void WalkCommands::extend_route(PartyId party, const city::Route& onward) {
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
  const auto via_leg = static_cast<std::uint32_t>(route.waypoints.size() - 1 - dropped);
  route = joined(route, dropped, onward);

  for (const PersonId id : people_.party(party).members) {
    Person& person = people_.edit(id);
    if (person.own_route().empty()) {
      person.leg -= dropped;
      person.edit_cold().via_leg = via_leg;
    } else {
      person.edit_cold().via_leg =
          static_cast<std::uint32_t>(person.own_route().waypoints.size() - 1);
      person.edit_cold().own_route = joined(person.own_route(), 0, onward);
    }
    if (person.activity != Activity::walking) start_activity(id, Activity::walking);
    state_.mark_dirty(id);
  }
}

void WalkCommands::reroute_to_via_goal(PersonId id, const city::Route& route) {
  const Person& person = people_[id];
  if (person.leg > person.cold->via_leg) return;
  const city::PackedRoute& old = route_of(person, people_.party(person.party));
  city::Route whole{old.waypoints.unpacked(), old.place, old.entrance};
  std::vector<city::Waypoint>& waypoints = whole.waypoints;
  waypoints.erase(waypoints.begin(), waypoints.begin() + person.cold->via_leg);
  waypoints.insert(waypoints.begin(), route.waypoints.begin(), route.waypoints.end() - 1);
  reroute(id, whole);
  people_.edit(id).edit_cold().via_leg = static_cast<std::uint32_t>(route.waypoints.size() - 1);
}

void WalkCommands::set_field(FieldId id, TravelField field) {
  people_.set_field(id, std::move(field));
}

void WalkCommands::remove_field(FieldId id) {
  people_.remove_field(id);
}

void WalkCommands::follow_field(PersonId id, FieldId field, std::uint32_t leg) {
  Person& person = people_.edit(id);
  THRONG_ASSERT(person.activity == Activity::walking);
  person.edit_cold().field = field;
  person.leg = leg;
  people_.wake(id);
}

void WalkCommands::assign_spots(std::span<const Gatherings::Assignment> assignments) {
  for (const auto& [id, spot, facing] : assignments) {
    Person& person = people_.edit(id);
    person.edit_cold().spot = spot;
    if (const Gathering& gathering = state_.gatherings[person.gathering()];
        is_audience(gathering)) {
      // A barrier may come before the front edge.
      const Segment way{spot.point,
                        pressed_forward(gathering, spot.point, person.walk_options.eagerness)};
      const city::WallGrid& walls = state_.atlas.walls(spot.level);
      constexpr float margin = model::wall_distance + 0.05F;
      if (way.length() > 0) {
        const float room =
            walls.free_distance(way.from, way.direction(), way.length() + margin) - margin;
        person.edit_cold().spot.point =
            walls.push_from_walls(way.from + way.direction() * std::max(room, 0.0F), margin);
      }
    }
    person.edit_cold().stance.facing = facing;
    if (person.has_spot()) start_activity(id, Activity::settling);
  }
}

void WalkCommands::release_spot(PersonId id) {
  if (!people_[id].gathering()) return;
  const GatheringId gathering = std::exchange(people_.edit(id).edit_cold().gathering, {});
  assign_spots(state_.gatherings.leave(gathering, id));
}

void WalkCommands::remove_unused_gatherings(std::vector<GatheringId> in_use) {
  for (const PartyId id : people_.party_ids()) {
    if (const GatheringId gathering = people_.party(id).gathering) in_use.push_back(gathering);
  }
  std::ranges::sort(in_use);
  for (const GatheringId id : state_.gatherings.remove_unused(in_use)) {
    people_.remove_arrival_radius(id);
  }
}

// Rather than push through a gathering, a person swaps spots with a neighbour. A swap must reduce
// the sum of their squared distances to the spots, so swapping terminates. In a queue, only people
// who have not yet reached their spots swap.
void WalkCommands::swap_spots(PersonId id) {
  constexpr float reach = 1.3F;
  constexpr float min_gain = 0.1F;
  const Person& person = people_[id];
  const bool is_queue = state_.gatherings[person.gathering()].is_queue();
  const Body body = *people_.body_of(id);
  std::pair<float, PersonId> best{min_gain, {}};
  for (const NeighbourState& neighbour : people_.within({body.position, reach}, body.z)) {
    const Person& other = people_[neighbour.body.id];
    const bool can_swap = other.activity == Activity::settling
                              ? !is_queue || other.stance().since == never
                              : other.activity == Activity::holding && !is_queue;
    if (other.gathering() != person.gathering() || !can_swap ||
        (is_queue && person.stance().since != never))
      continue;
    const float gain =
        dot(neighbour.body.position - body.position, person.spot().point - other.spot().point);
    best = std::max(best, {gain, neighbour.body.id});
  }
  if (best.second) assign_spots(state_.gatherings.swap(person.gathering(), id, best.second));
}

void WalkCommands::wait_for_companions(PersonId id) {
  constexpr Tick wait_duration = 12;
  people_.edit(id).waits_until =
      should_wait(id, people_, state_.tick) ? state_.tick + wait_duration : 0;
}

void WalkCommands::join_gathering(PersonId id, GatheringId gathering, Vec2 near) {
  release_spot(id);
  const auto assignment = state_.gatherings.take(gathering, id, near, state_.atlas);
  if (!assignment) return;
  people_.edit(id).edit_cold().gathering = gathering;
  people_.edit(id).drop_own_route();
  start_activity(id, Activity::settling);
  assign_spots(std::array{*assignment});
}

void WalkCommands::set_pose(PersonId id, Pose pose, ClipId clip, Vec2 facing) {
  Person& person = people_.edit(id);
  if (person.presence == Presence::indoors) return;
  if (!person.gathering() && !person.has_spot()) {
    person.edit_cold().spot = view_.start_position_of(id);
    person.edit_cold().stance.facing = {};
  }
  person.edit_cold().stance = {pose, clip, facing == Vec2{} ? person.stance().facing : facing};
  start_activity(id, Activity::settling);
}

void WalkCommands::follow(PersonId id, PersonId leader) {
  if (people_.party(people_[id].party).leader() != leader)
    people_.edit(people_[id].party).cold.edit().leader = leader;
  if (people_[id].activity == Activity::following) return;
  halt_and_release_spot(id);
  start_activity(id, Activity::following);
}

void WalkCommands::set_velocity(PersonId id, Vec2 velocity) {
  people_.edit(people_[id].party).cold.edit().velocity = velocity;
  release_spot(id);
  start_activity(id, Activity::steered);
}

}  // namespace throng::agentlib
