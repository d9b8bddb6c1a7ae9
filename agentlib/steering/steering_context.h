#pragma once

#include <map>

#include "agentlib/core/person.h"
#include "agentlib/groups/gatherings.h"
#include "agentlib/interaction/zones.h"
#include "agentlib/motion/bodies.h"
#include "city/model/atlas.h"

namespace throng::agentlib {

/// The read-only world that a person sees while steering. It exposes only the bodies of other
/// people, which is what lets people be steered in parallel and on different ranks.
struct SteeringContext {
  const city::Atlas& atlas;
  /// Holds at least the bodies within `Partition::halo` of any person who is being steered.
  const Bodies& bodies;
  /// The companions and leaders who are not in `bodies`.
  const std::map<PersonId, Body>& remote_bodies;
  const PartyTable& parties;
  const Table<GatheringId, ArrivalRadius>& arrival_radii;
  const Zones& zones;
  const Clips& clips;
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

}  // namespace throng::agentlib
