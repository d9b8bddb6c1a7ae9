#pragma once

#include <string>
#include <vector>

#include "base/id.h"
#include "base/position.h"

namespace throng::traffic {

/// Traffic's events, collected until Crowds takes them.
struct TrafficOutbox {
  struct Event {
    std::string type;
    std::string who;
    std::string what;
    std::string why;
  };

  /// The first bus has arrived at a stop of that name, or the last one has left.
  struct StopCall {
    std::string stop;
    Vec2 point;
    bool has_begun = false;
  };

  std::vector<Event> events;
  std::vector<StopCall> stop_calls;
  /// The parties of which a member has boarded.
  std::vector<PartyId> boarded;
  /// The parties whose last rider has alighted.
  std::vector<PartyId> alighted;
};

}  // namespace throng::traffic
