#include "agentlib/standstill.h"

#include "agentlib/steering/flock.h"

namespace throng::agentlib {
namespace {

float remaining_distance(const Person& person, const city::PackedRoute& route, Vec2 position) {
  float metres = distance(position, route.waypoints[person.leg].point);
  for (std::size_t leg = person.leg + 1; leg < route.waypoints.size(); ++leg) {
    metres += route.leg_to(leg).length();
  }
  return metres;
}

}  // namespace

bool should_wait(PersonId id, const AgentDirectory& people, Tick tick) {
  constexpr float crowding_radius = 1.5F;
  constexpr int max_strangers = 2;
  const Person& person = people[id];
  const Party& party = people.party(person.party);
  const Body body = *people.body_of(id);
  const auto strangers =
      std::ranges::count_if(people.within({body.position, crowding_radius}, body.z),
                            [&](const NeighbourState& other) { return !party.has(other.body.id); });
  if (strangers > max_strangers) return false;

  // A person who is already waiting lets the companion come closer than the stopping threshold.
  const float max_lead =
      person.waits_until >= tick ? separation_distance(party) / 2 : separation_distance(party);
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

std::string explain_blockage(PersonId id, const AgentDirectory& people, const city::Atlas& atlas) {
  const auto goal_for = [&](PersonId person_id) {
    return goal_of(people[person_id], people.party(people[person_id].party));
  };
  const NeighbourState own = *people.neighbour_state_of(id);
  const Body& body = own.body;
  const Vec2 course = unit(body.aim - body.position);
  bool is_anybody_oncoming = false;
  bool is_anybody_standing = false;
  bool is_anybody_ahead = false;
  for (const NeighbourState& other :
       people.within({body.position, RightOfWay::claimed_length}, body.z)) {
    const Vec2 offset = other.body.position - body.position;
    if (dot(course, offset) <= 0 ||
        !RightOfWay::is_in_line(cross(course, offset), body.extra_radius, other.body.extra_radius))
      continue;
    is_anybody_ahead = true;
    is_anybody_standing = is_anybody_standing || other.course == Vec2{};
    is_anybody_oncoming =
        is_anybody_oncoming || (dot(other.course, course) < -RightOfWay::same_direction_cosine &&
                                !(goal_for(id) && goal_for(id) == goal_for(other.body.id)));
  }
  if (is_anybody_oncoming || own.has_claim) return "people come the other way";
  if (is_anybody_standing) return "somebody stands in the way";
  if (is_anybody_ahead) return "the queue does not move";
  const bool is_clear =
      atlas.walls(body.level)
          .is_clear({body.position, body.position + course}, model::wall_distance);
  return is_clear ? "has been pushed back" : "a wall is in the way";
}

}  // namespace throng::agentlib
