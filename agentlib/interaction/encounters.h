#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "agentlib/interaction/hazard.h"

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

}  // namespace throng::agentlib
