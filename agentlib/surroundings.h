#pragma once

#include <map>

#include "agentlib/bodies.h"
#include "agentlib/gatherings.h"
#include "agentlib/person.h"
#include "agentlib/zones.h"
#include "city/model/atlas.h"

namespace throng::agentlib {

/// What a person can see and know while steering. Of other people that is their bodies alone, which
/// is what lets people be steered at the same time, and on different ranks.
struct Surroundings {
  const city::Atlas& atlas;
  /// All within `Territories::strip`, and perhaps no more.
  const Bodies& bodies;
  /// Companions and leaders who are not among those.
  const std::map<PersonId, Body>& distant;
  const Parties& parties;
  const Table<GatheringId, Fringe>& fringes;
  const Zones& zones;
  const Clips& clips;
  Seed seed = 0;
  Tick tick = 0;

  /// For a member of their flock, or their leader. Nothing for one who is not outdoors.
  std::optional<Body> body_of(PersonId id) const {
    if (bodies.contains(id)) return bodies.at(bodies.slot_of(id));
    const auto found = distant.find(id);
    return found == distant.end() ? std::nullopt : std::optional(found->second);
  }

  /// The same, and quicker.
  std::optional<Vec2> position_of(PersonId id) const {
    if (bodies.contains(id)) return bodies.position_at(bodies.slot_of(id));
    const auto found = distant.find(id);
    return found == distant.end() ? std::nullopt : std::optional(found->second.position);
  }
};

}  // namespace throng::agentlib
