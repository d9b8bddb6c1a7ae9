#pragma once

#include <chrono>
#include <set>

#include "agentlib/partition/partition.h"
#include "agentlib/steering/right_of_way.h"

namespace throng::agentlib {

struct WalkingParameters;

/// All the state of one person. It is what crosses a border, and what a checkpoint holds.
struct PersonRecord {
  PersonId id;
  Person person;
  std::optional<Body> body;
  RightOfWay::PersonState right_of_way;

  THRONG_FIELDS(id, person, body, right_of_way);
};

/// The people that one rank owns, and copies of the bodies in its halo. With one rank, that is
/// everybody. shard_phases.h changes this state, and shard_queries.h reads it.
struct Shard {
  const city::Atlas& atlas;
  Seed seed = 0;
  const WalkingParameters& parameters;
  const Clips& clips;

  PersonTable people;
  /// Holds at least the parties of the rank's own people. The lead's shard holds every party.
  PartyTable parties;
  SparseTable<GatheringId, ArrivalRadius> arrival_radii;
  Zones zones;
  FieldTable fields;
  Bodies bodies;
  RightOfWay right_of_way;
  /// The bodies that the next commit adds and removes.
  std::vector<Body> arriving;
  std::vector<PersonId> leaving;

  /// Null while there are no other ranks.
  Ranks* ranks = nullptr;
  /// Set if the shard must itself apply city changes.
  city::Atlas* own_atlas = nullptr;
  Partition partition;
  /// The slots of the rank's own bodies. The others are its halo.
  Slot first_own = 0;
  Slot end_own = 0;
  std::vector<PersonId> new_people;
  /// The parties whose members may need to see a person on another rank.
  std::set<PartyId> split_parties;
  std::map<PersonId, Body> remote_bodies;
  std::chrono::duration<float> busy_time{};

  bool is_own(Slot slot) const { return slot >= first_own && slot < end_own; }
  std::optional<Body> body_of(PersonId id) const {
    return bodies.contains(id) ? std::optional(bodies.at(bodies.slot_of(id))) : std::nullopt;
  }
  NeighbourState neighbour_state_at(Slot slot) const {
    return right_of_way.neighbour_state_at(slot, bodies);
  }
  std::optional<NeighbourState> neighbour_state_of(PersonId id) const;
  /// Visits the slot of each of the rank's own bodies in the box.
  void for_each_in(const Box& box, auto&& visit) const {
    bodies.for_each_in(box, [&](Slot slot) {
      if (is_own(slot)) visit(slot);
    });
  }
  SteeringContext steering_context(Tick tick) const {
    return {atlas, bodies, remote_bodies, parties, arrival_radii, zones,
            clips, fields, parameters,    seed,    tick};
  }

  /// Takes over a person. The body, if there is one, arrives at the next commit.
  void add(PersonRecord record);
  void wake(PersonId id) {
    if (bodies.contains(id)) bodies.columns().steer_at[bodies.slot_of(id)] = 0;
  }
  void apply_steering(Slot slot, const Steering& steering, Tick tick);
  /// Call this after a party has changed, so that its remote members and leader are fetched.
  void track_party(PartyId party);
  void validate() const;
};

}  // namespace throng::agentlib
