// How a building requests the people who belong to it.
#pragma once

#include "agentlib/core/physique.h"
#include "agentlib/core/schedule.h"
#include "agentlib/script/value.h"

namespace throng::agentlib {

/// The inhabitants of a building who share one role.
struct InhabitantSpec {
  std::string role;
  std::uint32_t count = 1;
  Physique physique = Physique::adult;
  /// The name of the blueprint for their minds.
  std::string mind;
  /// The room in which they start, or empty for the building as a whole.
  std::string room;
  /// Unless empty, this overrides the blueprint's schedule.
  Schedule schedule;

  THRONG_FIELDS(role, count, physique, mind, room, schedule);
};

/// The inhabitants are spawned once the building's rooms have become places of the city.
struct InhabitantRequest {
  ObjectId building;
  std::string name;
  std::vector<InhabitantSpec> inhabitants;

  THRONG_FIELDS(building, name, inhabitants);
};

}  // namespace throng::agentlib
