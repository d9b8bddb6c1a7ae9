#include "agentlib/presence_commands.h"

#include "agentlib/shards/agent_directory.h"

namespace throng::agentlib {

PersonId PresenceCommands::add_person(GroupId group, const BodyTraits& body_traits, Position spot) {
  const PersonId id = people_.add({.body_traits = body_traits});
  people_.edit(id).edit_cold().spot = spot;
  ++state_.counts[static_cast<std::size_t>(Presence::expected)];
  walking_.set_group(id, group);
  return id;
}

void PresenceCommands::place(PersonId id) {
  spawn(id, people_[id].spot());
  state_.placed.push_back(id);
}

void PresenceCommands::place_indoors(PersonId id, PlaceId place) {
  const std::vector<city::AccessPoint>& doors = state_.atlas.city().places[place].access_points;
  Random random(state_.seed, id.value, state_.tick, "door");
  move_indoors(id, place, doors[random.below(doors.size())].entrance);
}

void PresenceCommands::move_indoors(PersonId id, PlaceId place, EntranceId entrance) {
  set_presence(id, Presence::indoors);
  PersonColdData& cold = people_.edit(id).edit_cold();
  cold.place = place;
  cold.entrance = entrance;
  cold.spot = {state_.atlas.city().entrances[entrance].doorstep, ground_level};
}

void PresenceCommands::request_spawn(PersonId id) {
  if (people_[id].presence == Presence::expected && state_.waiting_to_spawn.insert(id).second)
    people_.edit(id).progress_tracker.since = state_.tick;
}

void PresenceCommands::remove_person(PersonId id) {
  Person& person = people_.edit(id);
  person.edit_cold().spot = PopulationView(state_).start_position_of(id);
  if (person.presence == Presence::outdoors) people_.remove_body(id);
  walking_.leave_party(id);
  walking_.halt(id);
  state_.waiting_to_spawn.erase(id);
  set_presence(id, Presence::gone);
  walking_.release_spot(id);
  state_.arbiter.forget(id);
}

std::vector<PersonId> PresenceCommands::forget_people_gone_for(Tick ticks) {
  if (state_.tick < ticks) return {};
  std::vector<PersonId> forgotten = people_.forget_departed(state_.tick - ticks);
  for (auto& [building, inhabitants] : state_.inhabitants_by_building) {
    std::erase_if(inhabitants,
                  [&](PersonId id) { return std::ranges::binary_search(forgotten, id); });
  }
  return forgotten;
}

void PresenceCommands::commit() {
  people_.commit();
  for (const PersonId id : std::exchange(state_.placed, {})) {
    people_.edit(id).trim_cold_data();
  }
}

void PresenceCommands::spawn(PersonId id, Position position) {
  Person& person = people_.edit(id);
  // A person who spawns while on a route starts at full speed.
  const bool is_walking = person.activity == Activity::walking;
  const float speed = is_walking ? desired_speed_of(person, people_.party(person.party)) : 0;
  people_.spawn_body({.id = id,
                      .position = position.point,
                      .level = position.level,
                      .z = state_.atlas.height_at(position),
                      .speed = speed,
                      .aim = position.point,
                      .extra_radius = person.body_traits.extra_radius});
  set_presence(id, Presence::outdoors);
  person.edit_cold().spot = position;
  person.edit_cold().place = {};
  person.edit_cold().entrance = {};
  person.progress_at = state_.tick;
  person.progress_tracker = {position.point, state_.tick};
}

void PresenceCommands::set_presence(PersonId id, Presence presence) {
  Person& person = people_.edit(id);
  state_.mark_dirty(id);
  --state_.counts[static_cast<std::size_t>(person.presence)];
  ++state_.counts[static_cast<std::size_t>(presence)];
  person.presence = presence;
}

}  // namespace throng::agentlib
