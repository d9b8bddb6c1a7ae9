// Tasks: the steps that an object's plan makes a person perform.
#pragma once

#include <optional>

#include "agentlib/core/pose.h"
#include "base/geometry_3d.h"

namespace throng::agentlib {

enum class Grip : std::uint8_t { flat, point, grasp };
inline constexpr std::array<std::string_view, 3> grip_names{"flat", "point", "grasp"};

/// A hand movement to a point and back.
struct Reach {
  /// The duration of the movement in each direction.
  static constexpr Tick ticks = 5;

  Vector3 target;
  Grip grip = Grip::flat;
  /// How long the hand stays at the target.
  Tick hold = 0;
  bool is_left = false;
  /// The ticks at which the hand started to move out and to move back.
  Tick since = never;
  Tick until = never;

  /// The extension of the arm, from 0 when it hangs to 1 when the hand is at the target.
  float extension_at(Tick tick) const {
    const auto eased_since = [&](Tick start) {
      return tick <= start ? 0 : smoothstep(static_cast<float>(tick - start) / ticks);
    };
    return eased_since(since) * (1 - eased_since(until));
  }
  bool is_over_at(Tick tick) const { return until != never && tick >= until + ticks; }

  THRONG_FIELDS(target, grip, hold, is_left, since, until);
};

/// One step of an object's plan.
struct TaskStep {
  Vec2 spot;
  /// A unit direction, or zero if the person passes the spot without stopping.
  Vec2 facing;
  Pose pose = Pose::standing;
  std::optional<Reach> reach;
  /// Whether the plan is to be notified when the step ends.
  bool is_awaited = false;
  bool is_queueing = false;
  bool is_carried = false;

  THRONG_FIELDS(spot, facing, pose, reach, is_awaited, is_queueing, is_carried);
};

/// A task overrides the person's activity, which resumes when the task ends.
struct Task {
  /// The object in control. It is unset after the task ends, while the hand is still coming down.
  ObjectId object;
  TaskStep step;
  bool is_at_spot = false;
  float best_distance = infinity;
  Tick progress_at = 0;
  /// The arm's current movement, which may be left over from an earlier step.
  std::optional<Reach> arm;

  THRONG_FIELDS(object, step, is_at_spot, best_distance, progress_at, arm);
};

}  // namespace throng::agentlib
