#pragma once

// Steering: at intervals, each person chooses an aim point and a desired speed for their current
// activity. Between these updates, the kernel alone moves the person.

#include "agentlib/core/notice.h"
#include "agentlib/steering/steering_context.h"

namespace throng::agentlib {

/// A person who has not advanced a few steps in this time is reported as stuck.
inline constexpr Tick time_until_stuck = 60 * ticks_per_second;

struct Steering {
  Vec2 aim;
  float desired_speed = 0;
  /// The number of ticks until the next steering update.
  Tick ticks = 1;
  Progress progress = Progress::in_progress;
  /// Set if the person has stepped onto another level.
  std::optional<Level> level;
  float avoidance_weight = 1;
  /// If nonzero, the person turns to face this way on the spot.
  Vec2 facing;
  /// Objects to notify about the person, regardless of `progress`.
  ObjectId sensed_by;
  ObjectId held_up_by;
  /// True during a detour around a vehicle, false as the detour ends, and otherwise unset.
  std::optional<bool> ignores_walls;
};

/// Changes nothing but `person`, so it can run for many people at once.
Steering steer(Person& person, const Body& body, const SteeringContext& context);

}  // namespace throng::agentlib
