#include "agentlib/observe/arm.h"

#include <numbers>

#include "base/anatomy.h"

namespace throng::agentlib {
namespace {

constexpr float degrees_per_radian = 180 / std::numbers::pi_v<float>;

/// The target relative to the shoulder, in the frame of a torso that leans by `lean` degrees.
Vector3 from_shoulder(Vector3 from_waist, float lean, float left) {
  return Rotation::of_degrees({0, -lean, 0})(from_waist) -
         Vector3{0, left * anatomy::half_shoulders, anatomy::shoulders};
}

/// The smallest lean that puts the target in easy reach, or else the one that brings it nearest.
float lean_for(Vector3 from_waist, float left) {
  constexpr int max_lean = 50;
  constexpr float comfortable_reach = 0.95F * (anatomy::upper_arm + anatomy::forearm);
  std::pair best{infinity, 0.0F};
  for (int degrees = 0; degrees <= max_lean && best.first > comfortable_reach; ++degrees) {
    const auto lean = static_cast<float>(degrees);
    best = std::min(best, {magnitude(from_shoulder(from_waist, lean, left)), lean});
  }
  return best.second;
}

/// From the circle of possible elbow positions, picks one that is low and a little outwards.
Vector3 elbow_for(Vector3 line, float span, float left) {
  using anatomy::upper_arm;
  const float along = (square(upper_arm) - square(anatomy::forearm) + square(span)) / (2 * span);
  const Vector3 pole{-0.2F, 0.35F * left, -1};
  const Vector3 aside = pole - line * dot(pole, line);
  const float radius = std::sqrt(std::max(square(upper_arm) - square(along), 0.0F));
  return line * along + aside * (radius / std::max(magnitude(aside), 1e-4F));
}

}  // namespace

Arm arm_for(const Reach& reach, const Body& body, Physique physique, Tick tick) {
  constexpr float min_span = 0.15F;
  constexpr float max_span = 0.999F * (anatomy::upper_arm + anatomy::forearm);
  const float scale =
      anatomy::stature_of(body.id, static_cast<std::size_t>(physique)) / anatomy::height;
  const float hips =
      physique == Physique::wheelchair ? anatomy::wheelchair_seat : anatomy::thigh + anatomy::shin;
  const Vec2 ahead = unit(body.heading);
  const Vec2 offset = reach.target.xy() - body.position;
  const Vector3 from_waist =
      Vector3{dot(offset, ahead), cross(ahead, offset), reach.target.z - body.z} * (1 / scale) -
      Vector3{0, 0, hips + anatomy::waist};

  const float left = reach.is_left ? 1 : -1;
  Arm arm{reach.is_left, reach.grip, reach.extension_at(tick), lean_for(from_waist, left)};
  const Vector3 target = from_shoulder(from_waist, arm.lean, left);
  const Vector3 line = target * (1 / std::max(magnitude(target), 1e-4F));
  const float span = std::clamp(magnitude(target), min_span, max_span);
  const Vector3 elbow = elbow_for(line, span, left);

  // The upper arm is twisted, then raised sideways, and then forwards.
  const float pitch = std::atan2(elbow.x, -elbow.z) * degrees_per_radian;
  const float roll =
      std::asin(std::clamp(elbow.y / anatomy::upper_arm, -1.0F, 1.0F)) * degrees_per_radian;
  const Vector3 forearm = Rotation::of_degrees({roll, -pitch, 0}).inverse()(line * span - elbow);
  arm.shoulder = {pitch, std::atan2(forearm.y, forearm.x) * degrees_per_radian, roll * left};
  arm.elbow = std::atan2(length(forearm.xy()), -forearm.z) * degrees_per_radian;
  return arm;
}

}  // namespace throng::agentlib
