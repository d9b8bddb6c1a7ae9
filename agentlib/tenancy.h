// How a building asks for the people who belong to it.
#pragma once

#include "agentlib/physique.h"
#include "agentlib/schedule.h"
#include "agentlib/script/value.h"

namespace throng::agentlib {

/// Those of a building who have one role.
struct Inhabitants {
  std::string role;
  std::uint32_t count = 1;
  Physique physique = Physique::adult;
  /// The name of their blueprint.
  std::string mind;
  /// The one that they start in; empty for the building as a whole.
  std::string room;
  /// Unless empty, instead of their blueprint's.
  Schedule schedule;

  static auto fields(auto& self) {
    return std::tie(self.role, self.count, self.physique, self.mind, self.room, self.schedule);
  }
};

/// They come once the building's rooms are places of the city.
struct Tenancy {
  ObjectId building;
  std::string name;
  std::vector<Inhabitants> inhabitants;

  static auto fields(auto& self) { return std::tie(self.building, self.name, self.inhabitants); }
};

}  // namespace throng::agentlib
