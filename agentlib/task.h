// What a lent plan has somebody do.
#pragma once

#include <optional>

#include "agentlib/pose.h"
#include "base/space.h"

namespace throng::agentlib {

enum class Grip : std::uint8_t { flat, point, grasp };
inline constexpr std::array<std::string_view, 3> grip_names{"flat", "point", "grasp"};

/// A hand on its way to a point, or back.
struct Reach {
  /// Each way.
  static constexpr Tick ticks = 5;

  Vector3 target;
  Grip grip = Grip::flat;
  /// How long it stays there.
  Tick hold = 0;
  bool is_left = false;
  /// When it set out, and when it turned back.
  Tick since = never;
  Tick until = never;

  /// From 0 while the arm hangs to 1 while the hand is there.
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

/// One step of a plan.
struct Step {
  Vec2 spot;
  /// A unit direction, or zero if the spot is only passed.
  Vec2 facing;
  Pose pose = Pose::standing;
  std::optional<Reach> reach;
  /// The plan wants to hear when it is done.
  bool is_awaited = false;
  bool is_queueing = false;
  bool is_carried = false;

  static auto fields(auto& self) {
    return std::tie(self.spot, self.facing, self.pose, self.reach, self.is_awaited,
                    self.is_queueing, self.is_carried);
  }
};

/// It lies over whatever they were doing, which goes on afterwards.
struct Task {
  /// None once they have been given back, while their hand comes down.
  ObjectId object;
  Step step;
  bool is_there = false;
  float best_distance = infinity;
  Tick progress_at = 0;
  /// What their arm is doing, which may be left over from an earlier step.
  std::optional<Reach> arm;

  static auto fields(auto& self) {
    return std::tie(self.object, self.step, self.is_there, self.best_distance, self.progress_at,
                    self.arm);
  }
};

}  // namespace throng::agentlib
