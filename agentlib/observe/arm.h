#pragma once

#include "agentlib/core/physique.h"
#include "agentlib/core/task.h"
#include "agentlib/motion/bodies.h"

namespace throng::agentlib {

/// The joint angles of a reaching person, in degrees and with the same axes as in a Clip.
struct Arm {
  bool is_left = false;
  Grip grip = Grip::flat;
  /// The blend weight of these angles over the walking or standing animation, from 0 to 1.
  float blend_weight = 0;
  /// The pitch of the spine.
  float lean = 0;
  /// Pitch, yaw and roll.
  std::array<float, 3> shoulder{};
  float elbow = 0;

  THRONG_FIELDS(is_left, grip, blend_weight, lean, shoulder, elbow);
};

/// Inverse kinematics: the angles that put the hand on its target, or as near as leaning allows.
/// They are only for display, and are not simulation state.
Arm arm_for(const Reach& reach, const Body& body, Physique physique, Tick tick);

}  // namespace throng::agentlib
