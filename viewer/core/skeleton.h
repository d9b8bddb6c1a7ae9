#pragma once

// How a figure holds its limbs. Its own axes are forwards, left and up.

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

/// In metres, for the height that figures are modelled at.
namespace anatomy {
inline constexpr float height = 1.75F;
inline constexpr float thigh = 0.43F;
/// To the sole.
inline constexpr float shin = 0.48F;
inline constexpr float upper_arm = 0.29F;
/// To the middle of the hand.
inline constexpr float forearm = 0.31F;
/// From the hips.
inline constexpr float waist = 0.1F;
/// From the waist.
inline constexpr float shoulders = 0.41F;
inline constexpr float neck = 0.48F;
}  // namespace anatomy

/// From each bone's own space, where its joint is the origin, to the world's.
using Skeleton = std::array<osg::Matrixf, bone::count>;

/// `clip` is what they play, if anything. `seconds` is the simulated time, which sets the rhythm
/// of gestures.
Posture posture_of(const Actor& actor, const Posture* clip, double seconds);
/// It stands with its lower foot on the ground.
Skeleton skeleton_of(const Actor& actor, const Posture& posture);

}  // namespace throng::viewer
