#pragma once

#include "agentlib/population_state.h"

namespace throng::agentlib {

/// The queries of a Population. Code that holds only a view cannot change anybody.
class PopulationView {
 public:
  explicit PopulationView(const PopulationState& state) : state_(state), people_(*state.people) {}

  /// The tick in progress or, between ticks, the next one.
  Tick tick() const { return state_.tick; }
  /// Using it takes agentlib/shards/agent_directory.h, which is not installed.
  const AgentDirectory& people() const { return people_; }
  const Person& person(PersonId id) const;
  const Party& party(PartyId id) const;
  std::uint32_t count(Presence presence) const {
    return state_.counts[static_cast<std::size_t>(presence)];
  }
  const WalkingParameters& parameters() const { return *state_.parameters; }
  const Clips& clips() const { return state_.clips; }
  const auto& inhabitants_by_building() const { return state_.inhabitants_by_building; }
  /// The number of changes since this process started.
  std::uint64_t city_change_count() const { return state_.city_change_count; }

  /// False for a person who is standing, even if only to wait for a door.
  bool is_walking(PersonId id) const;
  /// For a person who is indoors, this is the position of the place.
  Position position_of(PersonId id) const;
  /// The position at which the person's next walk would begin.
  Position start_position_of(PersonId id) const;
  /// For a person who is waiting at a link, the level on which their route continues.
  std::optional<Level> level_after_link(PersonId id) const;
  /// The turns of the way that a walking person is about to take, down their field or their route.
  std::vector<Position> way_ahead_of(PersonId id) const;
  /// Whether a spot is clear of people and traffic.
  bool is_free(Position spot) const;
  /// Whether a new person could stand there, clear of walls, people and traffic.
  bool has_room(Position spot) const;
  /// The reason why a stuck person is not moving.
  std::string explain_standstill(PersonId id) const;

 private:
  const PopulationState& state_;
  const AgentDirectory& people_;
};

}  // namespace throng::agentlib
