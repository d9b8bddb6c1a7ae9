#pragma once

#include "base/id.h"

namespace throng::agentlib {

enum class Progress : std::uint8_t {
  in_progress,
  /// The person is in the route's destination, or has reached the gathering there.
  arrived,
  /// The person is on the doorstep where the route ends.
  at_door,
  /// The person needs an individual route to their goal, spot or leader.
  lost,
  /// The person is held up by others, and asks whether another route would be quicker.
  queueing,
  /// Other people block the way to the person's spot.
  spot_blocked,
  /// The person is too far from a companion.
  separated,
  /// The person has made no progress for a long time.
  stuck,
  // The remaining values are for objects, and match Encounter::Kind.
  sensed,
  held_up,
  task_done,
  task_failed,
};

/// An event from a person's steering, for the code that directs the person.
struct Notice {
  PersonId person;
  Progress progress = Progress::arrived;
  /// The object that has sensed or stopped the person.
  ObjectId object;

  THRONG_FIELDS(person, progress, object);
};

}  // namespace throng::agentlib
