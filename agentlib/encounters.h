#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "agentlib/hazard.h"

namespace throng::agentlib {

/// Something that has happened between a person and an object.
struct Encounter {
  enum class Kind : std::uint8_t {
    /// They are within its sensor, which was asleep.
    sensed,
    /// Its barrier or its link is in their way.
    held_up,
    /// They have done what its plan asked, or cannot.
    task_done,
    task_failed,
    /// They have been given something else to do.
    interrupted,
    // These three name an entrance instead of an object.
    waits_outside,
    waits_inside,
    passed,
  };

  Kind kind = Kind::sensed;
  PersonId person;
  ObjectId object;
  EntranceId entrance;
};

/// Where people and objects meet. People know nothing of doors: they find a way open or shut, and
/// leave records that the objects read in a later phase of the tick.
struct Encounters {
  /// Written by objects. An entrance that has none is always open.
  std::set<EntranceId> shut;
  std::vector<Encounter> records;
  /// Those that may have changed since traffic last looked. Nothing for one that has gone dark.
  std::map<ObjectId, std::optional<Signal>> signals;
};

}  // namespace throng::agentlib
