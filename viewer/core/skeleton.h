#pragma once

// How a figure holds its limbs. Its own axes are forwards, left and up.

#include "base/anatomy.h"
#include "viewer/core/cast.h"

namespace throng::viewer {

/// Each but the pelvis hangs on the joint at the same position in a Posture.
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

/// From each bone's own space, where its joint is the origin, to the world's.
using Skeleton = std::array<osg::Matrixf, bone::count>;

/// `clip` is what they play, if anything. `seconds` is the simulated time, which sets the rhythm
/// of gestures.
Posture posture_of(const Actor& actor, const Posture* clip, double seconds);
/// The legs and the other arm go on as they were.
Posture while_reaching(Posture posture, const Reach& reach);

/// It stands with its lower foot on the ground.
Skeleton skeleton_of(const Actor& actor, const Posture& posture);

}  // namespace throng::viewer
