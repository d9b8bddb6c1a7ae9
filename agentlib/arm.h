#pragma once

#include "agentlib/bodies.h"
#include "agentlib/physique.h"
#include "agentlib/task.h"

namespace throng::agentlib {

/// The joint angles of a reaching person, in degrees and with the same axes as in a Clip.
struct Arm {
  bool is_left = false;
  Grip grip = Grip::flat;
  /// The blend weight of these angles over the walking or standing animation, from 0 to 1.
  float share = 0;
  /// The pitch of the spine.
  float lean = 0;
  /// Pitch, yaw and roll.
  std::array<float, 3> shoulder{};
  float elbow = 0;

  static auto fields(auto& self) {
    return std::tie(self.is_left, self.grip, self.share, self.lean, self.shoulder, self.elbow);
  }
};

/// Inverse kinematics: the angles that put the hand on its target, or as near as leaning allows.
/// They are only for display, and are not simulation state.
Arm arm_for(const Reach& reach, const Body& body, Physique physique, Tick tick);

}  // namespace throng::agentlib
