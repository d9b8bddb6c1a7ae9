#pragma once

// Skeletal animation of people. A body's x, y and z axes point forwards, left and up.

#include "base/anatomy.h"
#include "viewer/core/frame/interpolated_people.h"

namespace throng::viewer {

/// A bone's value is also the index of its joint in a Posture. The pelvis is the root.
namespace bone {
enum Bone : std::uint8_t {
  torso,
  head,
  left_arm,
  left_forearm,
  right_arm,
  right_forearm,
  left_thigh,
  left_shin,
  right_thigh,
  right_shin,
  pelvis,
  count
};
}  // namespace bone

/// For each bone, the transform from its local space, with its joint at the origin, to the world.
using Skeleton = std::array<osg::Matrixf, bone::count>;

/// `clip` holds the joint angles of the clip being played, or is null. `seconds` is the simulated
/// time, which drives repeating gestures.
Posture posture_of(const InterpolatedPerson& person, const Posture* clip, double seconds);
/// Blends a reach into the torso and one arm. The other joints are unchanged.
Posture with_reach(Posture posture, const Reach& reach);

/// Places the body so that its lower foot is on the ground.
Skeleton skeleton_of(const InterpolatedPerson& person, const Posture& posture);

}  // namespace throng::viewer
