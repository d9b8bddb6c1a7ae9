#pragma once

#include <functional>

#include "agentlib/interaction/encounters.h"
#include "agentlib/interaction/inhabitant_request.h"
#include "agentlib/interaction/messages.h"
#include "agentlib/interaction/zones.h"

namespace throng::agentlib {

/// The data that one phase of a tick leaves for another. Writing to it changes no person.
struct Mailboxes {
  Encounters encounters;
  MessageQueue message_queue;
  /// The requests from buildings for which the crowd service has not yet created people.
  std::vector<InhabitantRequest> inhabitant_requests;
  /// Each entry replaces an object's zones before people next steer or move.
  std::vector<std::pair<ObjectId, std::vector<Zone>>> new_zones;
  /// The hazards that people avoid in this tick's move.
  std::vector<Hazard> hazards;
  /// Nobody spawns at a point where this says that a vehicle is, or is about to be.
  std::function<bool(Vec2, float z)> is_in_traffic;
  /// If tracked, the people who have entered, left, arrived, or changed party, activity or mood.
  std::set<PersonId> dirty;
  bool tracks_dirty = false;

  void mark_dirty(PersonId id) {
    if (tracks_dirty) dirty.insert(id);
  }
};

}  // namespace throng::agentlib
