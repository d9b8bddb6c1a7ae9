// Tasks: the steps that an object's plan makes a person perform.
#pragma once

#include <optional>

#include "agentlib/pose.h"
#include "base/space.h"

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
  float share_at(Tick tick) const {
    const auto gone = [&](Tick start) {
      return tick <= start ? 0 : eased(static_cast<float>(tick - start) / ticks);
    };
    return gone(since) * (1 - gone(until));
  }
  bool is_over_at(Tick tick) const { return until != never && tick >= until + ticks; }

  static auto fields(auto& self) {
    return std::tie(self.target, self.grip, self.hold, self.is_left, self.since, self.until);
  }
};

/// One step of an object's plan.
struct Step {
  Vec2 spot;
  /// A unit direction, or zero if the person passes the spot without stopping.
  Vec2 facing;
  Pose pose = Pose::standing;
  std::optional<Reach> reach;
  /// Whether the plan is to be notified when the step ends.
  bool is_awaited = false;
  bool is_queueing = false;
  bool is_carried = false;

  static auto fields(auto& self) {
    return std::tie(self.spot, self.facing, self.pose, self.reach, self.is_awaited,
                    self.is_queueing, self.is_carried);
  }
};

/// A task overrides the person's activity, which resumes when the task ends.
struct Task {
  /// The object in control. It is unset after the task ends, while the hand is still coming down.
  ObjectId object;
  Step step;
  bool is_there = false;
  float best_distance = infinity;
  Tick progress_at = 0;
  /// The arm's current movement, which may be left over from an earlier step.
  std::optional<Reach> arm;

  static auto fields(auto& self) {
    return std::tie(self.object, self.step, self.is_there, self.best_distance, self.progress_at,
                    self.arm);
  }
};

}  // namespace throng::agentlib
