#include "agentlib/population_view.h"

#include "agentlib/fields/travel_field.h"
#include "agentlib/shards/agent_directory.h"

namespace throng::agentlib {
namespace {

/// Why a person who is outdoors and wants to move is not moving.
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
  for (const auto& other : people.within({body.position, RightOfWay::claimed_length}, body.z)) {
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
  const Segment ahead{body.position, body.position + course};
  const bool is_clear = atlas.walls(body.level).is_clear(ahead, model::wall_distance);
  return is_clear ? "has been pushed back" : "a wall is in the way";
}

}  // namespace

const Person& PopulationView::person(PersonId id) const {
  return people_[id];
}

const Party& PopulationView::party(PartyId id) const {
  return people_.party(id);
}

bool PopulationView::is_walking(PersonId id) const {
  const std::optional<Body> body = people_.body_of(id);
  return body && agentlib::is_walking(people_[id], *body);
}

Position PopulationView::position_of(PersonId id) const {
  const PlaceId place = people_[id].place();
  return place ? state_.atlas.city().places[place].position : start_position_of(id);
}

Position PopulationView::start_position_of(PersonId id) const {
  const Person& person = people_[id];
  const auto body = person.presence == Presence::outdoors ? people_.body_of(id) : std::nullopt;
  return body ? Position{body->position, body->level} : person.spot();
}

std::optional<Level> PopulationView::level_after_link(PersonId id) const {
  const Person& person = people_[id];
  const city::PackedRoute& route = route_in_use(person, party(person.party));
  if (person.leg + 1 >= route.waypoints.size() || !route.waypoints[person.leg].is_shaft)
    return std::nullopt;
  return route.waypoints[person.leg + 1].level;
}

std::vector<Position> PopulationView::way_ahead_of(PersonId id) const {
  const Person& person = people_[id];
  std::vector<Position> way;
  if (const auto field = people_.fields().find(person.field()); field != people_.fields().end()) {
    way = field->second->path_from(start_position_of(id), field->second->region_of(id));
    const auto end = field->second->sample(way.back(), FieldCell::no_region);
    if (end && end->target->place) return way;
  }
  const city::PackedRoute& route = route_of(person, party(person.party));
  for (std::size_t leg = person.leg; leg < route.waypoints.size(); ++leg) {
    way.push_back({route.waypoints[leg].point, route.waypoints[leg].level});
  }
  return way;
}

bool PopulationView::is_free(Position spot) const {
  const float z = state_.atlas.height_at(spot);
  return !people_.anybody_within({spot.point, model::spawn_radius}, z) &&
         !(state_.is_in_traffic && state_.is_in_traffic(spot.point, z));
}

bool PopulationView::has_room(Position spot) const {
  return is_free(spot) && state_.atlas.has_standing_room(spot);
}

std::string PopulationView::explain_standstill(PersonId id) const {
  const Person& person = people_[id];
  if (person.presence != Presence::outdoors) return "there is no room to come out";
  if (person.held_by) return "the way is shut";
  if (person.yielded_at != never && person.yielded_at + 1 >= state_.tick)
    return "gives way to traffic";
  if (person.is_on_task()) return "the queue does not move";
  if (state_.tick < person.waits_until) return "waits for a companion";
  if (const auto body = people_.body_of(id); body && body->desired_speed > 0)
    return explain_blockage(id, people_, state_.atlas);
  return person.activity == Activity::walking ? "the door is shut" : "there is no way there";
}

}  // namespace throng::agentlib
