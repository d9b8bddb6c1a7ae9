// How a building requests the people who belong to it.
#pragma once

#include "agentlib/physique.h"
#include "agentlib/schedule.h"
#include "agentlib/script/value.h"

namespace throng::agentlib {

/// The inhabitants of a building who share one role.
struct Inhabitants {
  std::string role;
  std::uint32_t count = 1;
  Physique physique = Physique::adult;
  /// The name of the blueprint for their minds.
  std::string mind;
  /// The room in which they start, or empty for the building as a whole.
  std::string room;
  /// Unless empty, this overrides the blueprint's schedule.
  Schedule schedule;

  static auto fields(auto& self) {
    return std::tie(self.role, self.count, self.physique, self.mind, self.room, self.schedule);
  }
};

/// The inhabitants are spawned once the building's rooms have become places of the city.
struct Tenancy {
  ObjectId building;
  std::string name;
  std::vector<Inhabitants> inhabitants;

  static auto fields(auto& self) { return std::tie(self.building, self.name, self.inhabitants); }
};

}  // namespace throng::agentlib
