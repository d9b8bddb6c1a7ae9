#pragma once

#include "agentlib/bodies.h"
#include "agentlib/gatherings.h"
#include "agentlib/person.h"
#include "city/model/atlas.h"

namespace throng::agentlib {

/// What a person can see and know while steering.
struct Surroundings {
  const city::Atlas& atlas;
  const Bodies& bodies;
  /// While others steer at the same time, only their party, presence, build and manner hold still.
  const People& people;
  const Table<PartyId, Party>& parties;
  const Gatherings& gatherings;
  const Clips& clips;
  Seed seed = 0;
  Tick tick = 0;
};

}  // namespace throng::agentlib
