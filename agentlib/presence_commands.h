#pragma once

#include "agentlib/walk_commands.h"

namespace throng::agentlib {

/// The commands that bring people into the world and take them out. They take effect at once,
/// because ids and room are handed out in the order of the calls.
class PresenceCommands {
 public:
  explicit PresenceCommands(PopulationState& state) : state_(state), people_(*state.people) {}

  /// Adds a person who will spawn at `spot`. The caller must then add them to a party.
  PersonId add_person(GroupId group, const BodyTraits& body_traits, Position spot);
  /// Spawns an expected person exactly on their spot, whether or not there is room.
  void place(PersonId id);
  /// Puts an expected person inside a place, which must have a door.
  void place_indoors(PersonId id, PlaceId place);
  /// Spawns an expected person as soon as there is room near their spot.
  void request_spawn(PersonId id);
  /// Removes a person from the world permanently.
  void remove_person(PersonId id);
  /// Frees the people who left at least that long ago, and returns them in order of id.
  std::vector<PersonId> forget_people_gone_for(Tick ticks);
  /// During set-up, makes the bodies that `place` has added visible to queries.
  void commit();

 protected:
  void move_indoors(PersonId id, PlaceId place, EntranceId entrance);
  void spawn(PersonId id, Position position);

 private:
  void set_presence(PersonId id, Presence presence);

  PopulationState& state_;
  AgentDirectory& people_;
  WalkCommands walking_{state_};
};

}  // namespace throng::agentlib
