#pragma once

#include <string>
#include <vector>

#include "base/id.h"
#include "base/position.h"

namespace throng::traffic {

/// What traffic has to say, gathered until somebody takes it.
struct News {
  struct Event {
    std::string type;
    std::string who;
    std::string what;
    std::string why;
  };

  /// The first bus has come to a stop of that name, or the last has left.
  struct Calling {
    std::string stop;
    Vec2 point;
    bool has_begun = false;
  };

  std::vector<Event> events;
  std::vector<Calling> callings;
  /// Those of whom somebody has got on.
  std::vector<PartyId> taken_on;
  /// Those whose last rider has got off.
  std::vector<PartyId> set_down;
};

}  // namespace throng::traffic
