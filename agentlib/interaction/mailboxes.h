#pragma once

#include <functional>
#include <map>
#include <set>

#include "agentlib/interaction/hazard.h"
#include "agentlib/interaction/inhabitant_request.h"
#include "agentlib/interaction/messages.h"
#include "agentlib/interaction/zones.h"

namespace throng::agentlib {

/// An event between a person and an object.
struct Encounter {
  enum class Kind : std::uint8_t {
    /// The person is within range of the object's idle sensor.
    sensed,
    /// The object's barrier or link blocks the person.
    held_up,
    /// The person has completed, or cannot complete, a step of the object's plan.
    task_done,
    task_failed,
    /// The person has been given something else to do.
    interrupted,
    // These three kinds set `entrance` instead of `object`.
    waits_outside,
    waits_inside,
    passed,
  };

  Kind kind = Kind::sensed;
  PersonId person;
  ObjectId object;
  EntranceId entrance;
};

/// The data that people and objects exchange. People know nothing about doors: they find an
/// entrance open or shut, and leave records that objects read in a later phase of the tick.
struct Encounters {
  /// The entrances that objects have shut. An entrance without a door object is always open.
  std::set<EntranceId> shut;
  std::vector<Encounter> records;
  /// The signals that may have changed since traffic last read them. A dark signal has no value.
  std::map<ObjectId, std::optional<CrossingSignal>> signals;
};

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
