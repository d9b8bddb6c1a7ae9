#pragma once

// Steering: at intervals, each person chooses an aim point and a desired speed for their current
// activity. Between these updates, the kernel alone moves the person.

#include <map>
#include <memory>

#include "agentlib/core/notice.h"
#include "agentlib/groups/gatherings.h"
#include "agentlib/interaction/zones.h"
#include "agentlib/motion/bodies.h"

namespace throng::agentlib {

/// A person who has not advanced a few steps in this time is reported as stuck.
inline constexpr Tick time_until_stuck = 60 * ticks_per_second;

/// The usual interval between steering updates, and that near something that changes how a person
/// walks.
inline constexpr Tick max_steering_interval = 10;
inline constexpr Tick short_steering_interval = 3;

class TravelField;
struct WalkingParameters;
using FieldTable = std::map<FieldId, std::shared_ptr<const TravelField>>;

/// The read-only world that a person sees while steering. It exposes only the bodies of other
/// people, which is what lets people be steered in parallel and on different ranks.
struct SteeringContext {
  const city::Atlas& atlas;
  /// Holds at least the bodies within `Partition::halo` of any person who is being steered.
  const Bodies& bodies;
  /// The companions and leaders who are not in `bodies`.
  const std::map<PersonId, Body>& remote_bodies;
  const PartyTable& parties;
  const SparseTable<GatheringId, ArrivalRadius>& arrival_radii;
  const Zones& zones;
  const Clips& clips;
  const FieldTable& fields;
  const WalkingParameters& parameters;
  Seed seed = 0;
  Tick tick = 0;

  /// Looks up a flock member or a leader. Returns nothing if that person is not outdoors.
  std::optional<Body> body_of(PersonId id) const {
    if (bodies.contains(id)) return bodies.at(bodies.slot_of(id));
    const auto found = remote_bodies.find(id);
    return found == remote_bodies.end() ? std::nullopt : std::optional(found->second);
  }

  /// Like `body_of`, but quicker.
  std::optional<Vec2> position_of(PersonId id) const {
    if (bodies.contains(id)) return bodies.position_at(bodies.slot_of(id));
    const auto found = remote_bodies.find(id);
    return found == remote_bodies.end() ? std::nullopt : std::optional(found->second.position);
  }
};

struct Steering {
  Vec2 aim;
  float desired_speed = 0;
  /// The number of ticks until the next steering update.
  Tick ticks = 1;
  Progress progress = Progress::in_progress;
  /// Set if the person has stepped onto another level.
  std::optional<Level> level;
  float avoidance_weight = 1;
  /// If nonzero, the person turns to face this way on the spot.
  Vec2 facing;
  /// Objects to notify about the person, regardless of `progress`.
  ObjectId sensed_by;
  ObjectId held_up_by;
  /// True during a detour around a vehicle, false as the detour ends, and otherwise unset.
  std::optional<bool> ignores_walls;
  /// See Body.
  float eagerness = 0;
  float headway_factor = 1;
};

/// Runs the function of the person's activity, and then the modifiers that steering.cpp lists.
/// Changes nothing but `person`, so it can run for many people at once.
Steering steer(Person& person, const Body& body, const SteeringContext& context);

}  // namespace throng::agentlib
