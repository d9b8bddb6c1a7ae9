#pragma once

// Every so often a person looks at what they are about, and chooses a point to walk towards; in
// between, the kernel alone moves them.

#include "agentlib/surroundings.h"

namespace throng::agentlib {

enum class Progress : std::uint8_t {
  under_way,
  /// Is in the place where the route ends, or has met those who are gathered there.
  arrived,
  /// Is on the doorstep where the route ends.
  at_door,
  /// Needs a route of their own: to their goal, their spot or their leader.
  lost,
  /// Is held up by others, and wonders whether another way would be quicker.
  queueing,
  /// Has others between them and their spot.
  impeded,
  /// Is out of touch with a companion.
  parted,
  /// Has got nowhere for a long time.
  stuck,
  // These are for objects, as in Encounter.
  sensed,
  held_up,
  task_done,
  task_failed,
};

/// Somebody who has not made a few steps in this time is reported.
inline constexpr Tick time_until_stuck = 60 * ticks_per_second;

struct Steering {
  Vec2 aim;
  float pace = 0;
  /// How long this holds good.
  Tick ticks = 1;
  Progress progress = Progress::under_way;
  /// Set if they have stepped over to another level.
  std::optional<Level> level;
  float wariness = 1;
  /// Unless zero, they turn this way on the spot.
  Vec2 facing;
  /// Objects that are to hear of them, whatever their progress.
  ObjectId sensed_by;
  ObjectId held_up_by;
  /// Set while they walk round a vehicle, and false as they end that.
  std::optional<bool> ignores_walls;
};

/// Changes nothing but `person`, so it can run for many people at once.
Steering steer(Person& person, const Body& body, const Surroundings& around);

}  // namespace throng::agentlib
