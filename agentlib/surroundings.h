#pragma once

#include <map>

#include "agentlib/bodies.h"
#include "agentlib/gatherings.h"
#include "agentlib/person.h"
#include "agentlib/zones.h"
#include "city/model/atlas.h"

namespace throng::agentlib {

/// The read-only world that a person sees while steering. It exposes only the bodies of other
/// people, which is what lets people be steered in parallel and on different ranks.
struct Surroundings {
  const city::Atlas& atlas;
  /// Holds at least the bodies within `Partition::halo` of any person who is being steered.
  const Bodies& bodies;
  /// The companions and leaders who are not in `bodies`.
  const std::map<PersonId, Body>& distant;
  const Parties& parties;
  const Table<GatheringId, Fringe>& fringes;
  const Zones& zones;
  const Clips& clips;
  Seed seed = 0;
  Tick tick = 0;

  /// Looks up a flock member or a leader. Returns nothing if that person is not outdoors.
  std::optional<Body> body_of(PersonId id) const {
    if (bodies.contains(id)) return bodies.at(bodies.slot_of(id));
    const auto found = distant.find(id);
    return found == distant.end() ? std::nullopt : std::optional(found->second);
  }

  /// Like `body_of`, but quicker.
  std::optional<Vec2> position_of(PersonId id) const {
    if (bodies.contains(id)) return bodies.position_at(bodies.slot_of(id));
    const auto found = distant.find(id);
    return found == distant.end() ? std::nullopt : std::optional(found->second.position);
  }
};

}  // namespace throng::agentlib
