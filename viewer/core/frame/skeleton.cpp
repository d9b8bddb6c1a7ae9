#include "viewer/core/frame/skeleton.h"

namespace throng::viewer {
namespace {

using osg::Matrixf;

constexpr float leg_length = anatomy::thigh + anatomy::shin;

Vec3 degrees(float pitch, float yaw = 0, float roll = 0) {
  return Vec3(pitch, yaw, roll) * degree;
}

void set_arms(Posture& posture, const Vec3& shoulder, float elbow) {
  posture[bone::left_arm] = {shoulder.x(), -shoulder.y(), shoulder.z()};
  posture[bone::right_arm] = shoulder;
  posture[bone::left_forearm] = posture[bone::right_forearm] = degrees(elbow);
}

void set_legs(Posture& posture, const Vec3& hip, float knee) {
  posture[bone::left_thigh] = posture[bone::right_thigh] = hip;
  posture[bone::left_shin] = posture[bone::right_shin] = degrees(knee);
}

Posture walking_posture(const InterpolatedPerson& person) {
  const float speed = length(person.velocity);
  const float gait_weight = smooth_step(0.03F, 0.3F, speed);
  const float running = smooth_step(1.9F, 2.6F, speed);
  const float half_step = step_length(speed, anatomy::height) / 2;
  const float swing = 0.85F * std::asin(std::min(half_step / leg_length, 0.7F)) * gait_weight;
  Posture posture{};
  for (const int side : {0, 1}) {
    const float phase = person.animation.stride_phase + pi * static_cast<float>(side);
    // The knee bends while the leg swings forwards.
    const float lift = std::max(std::cos(phase + 0.45F), 0.0F);
    posture.at(bone::left_thigh + 2 * side).x() = swing * (std::sin(phase) + 0.2F + 0.3F * lift);
    posture.at(bone::left_shin + 2 * side).x() = swing * (0.2F + (2.6F + running) * lift * lift);
    posture.at(bone::left_arm + 2 * side) = {-0.9F * swing * std::sin(phase) - 0.05F, 0,
                                             5 * degree};
    posture.at(bone::left_forearm + 2 * side).x() =
        0.18F + swing * (0.6F - 0.5F * std::sin(phase)) + running;
  }
  const float stoop = person.physique == Physique::senior ? 0.16F : 0;
  posture[bone::torso] = {stoop + 0.03F * speed,
                          0.25F * swing * std::sin(person.animation.stride_phase), 0};
  posture[bone::head] = {-0.7F * stoop, -posture[bone::torso].y(), 0};
  return posture;
}

Posture with_pose(Posture posture, Pose pose, float gesture_time) {
  switch (pose) {
    case Pose::sitting:
      set_legs(posture, degrees(124, 0, 8), 80);
      set_arms(posture, degrees(52, 10, 6), 35);
      posture[bone::torso] = degrees(10);
      break;
    case Pose::seated:
      set_legs(posture, degrees(84, 0, 5), 80);
      set_arms(posture, degrees(14, 22, 6), 52);
      posture[bone::torso] = degrees(-5);
      break;
    case Pose::applauding:
      set_arms(posture, degrees(28, 27 + 15 * std::sin(gesture_time * 17), 6), 92);
      break;
    case Pose::talking:
      posture[bone::right_arm] = degrees(10, 12 * std::sin(gesture_time * 1.3F), 8);
      posture[bone::right_forearm] =
          degrees(68 + 22 * std::sin(gesture_time * 3.1F) * std::sin(gesture_time));
      posture[bone::head].x() += 4 * degree * std::sin(gesture_time * 2.3F);
      break;

    case Pose::standing:
    case Pose::playing: break;
  }
  return posture;
}

/// `pitch` turns about the axis that points left, and `roll` about the one that points forwards.
Matrixf joint_matrix(float pitch, float yaw, float roll, const Vec3& at, const Matrixf& parent) {
  Matrixf local(osg::Quat(yaw, osg::Z_AXIS, roll, osg::X_AXIS, pitch, osg::Y_AXIS));
  local.setTrans(at);
  return local * parent;
}

float hip_height(const InterpolatedPerson& person, const Posture& posture) {
  constexpr float seated_height = 0.52F;
  constexpr float ground_height = 0.1F;
  if (person.physique == Physique::wheelchair) return anatomy::wheelchair_seat;
  // On a seat the hips stay at seat height, even if the feet then do not reach the ground.
  const float seat = person.animation.pose_blend * seated_height * anatomy::height / person.height;
  const float min_height = person.animation.pose == Pose::seated ? seat : ground_height;
  const auto leg_extent = [&](std::size_t thigh) {
    const Vec3& hip = posture.at(thigh);
    return std::cos(hip.z()) * (anatomy::thigh * std::cos(hip.x()) +
                                anatomy::shin * std::cos(hip.x() - posture.at(thigh + 1).x()));
  };
  return std::max({leg_extent(bone::left_thigh), leg_extent(bone::right_thigh), min_height});
}

}  // namespace

Posture posture_of(const InterpolatedPerson& person, const Posture* clip, double seconds) {
  const bool is_wheeled = person.physique == Physique::wheelchair;
  Posture posture = walking_posture(person);
  if (is_wheeled) {
    const float push =
        smooth_step(0, 0.3F, length(person.velocity)) * std::sin(person.animation.stride_phase);
    set_arms(posture, degrees(-18 + 20 * push, 0, 18), 50);
    posture[bone::torso] = degrees(4 + 4 * push);
  }
  const auto gesture_time = static_cast<float>(std::fmod(seconds + person.id.value * 0.37, 3600));
  const Pose pose =
      is_wheeled && person.animation.pose == Pose::sitting ? Pose::standing : person.animation.pose;
  Posture target = with_pose(posture, pose, gesture_time);
  for (std::size_t index = 0; index < posture.size(); ++index) {
    if (clip != nullptr && clip->at(index) != Vec3()) target.at(index) = clip->at(index);
    posture.at(index) +=
        (target.at(index) - posture.at(index)) * smooth_step(0, 1, person.animation.pose_blend);
  }
  if (is_wheeled) set_legs(posture, degrees(86), 76);
  posture[bone::head].y() += 0.8F * person.animation.head_yaw;
  posture[bone::torso].y() += 0.2F * person.animation.head_yaw;
  return posture;
}

Posture with_reach(Posture posture, const Reach& reach) {
  const std::size_t arm = reach.is_left ? bone::left_arm : bone::right_arm;
  for (const auto& [index, angles] : {std::pair<std::size_t, Vec3>{bone::torso, {reach.lean, 0, 0}},
                                      {arm, reach.shoulder},
                                      {arm + 1, {reach.elbow, 0, 0}}}) {
    posture.at(index) += (angles - posture.at(index)) * reach.fraction;
  }
  return posture;
}

Skeleton skeleton_of(const InterpolatedPerson& person, const Posture& posture) {
  constexpr float half_hips = 0.088F;
  const float scale = person.height / anatomy::height;
  const float breadth = scale * Random(0, person.id.value, 0, "breadth").uniform(0.92F, 1.12F);
  Skeleton bones;
  bones[bone::pelvis] = Matrixf::translate(0, 0, hip_height(person, posture)) *
                        Matrixf::scale(scale, breadth, scale) *
                        Matrixf::rotate(person.heading, osg::Z_AXIS) *
                        Matrixf::translate(person.feet);
  // `forwards` and `outwards` are signs that make a positive pitch and roll go those ways.
  const auto attach = [&](std::size_t child, std::size_t parent, const Vec3& at, float forwards,
                          float outwards) {
    const Vec3& angles = posture.at(child);
    bones.at(child) = joint_matrix(forwards * angles.x(), angles.y(), outwards * angles.z(), at,
                                   bones.at(parent));
  };
  attach(bone::torso, bone::pelvis, {0, 0, anatomy::waist}, 1, 1);
  attach(bone::head, bone::torso, {0, 0, anatomy::neck}, 1, 1);
  if (person.physique == Physique::child) bones[bone::head].preMultScale(Vec3(1.25F, 1.25F, 1.2F));
  for (const int side : {0, 1}) {
    const float left = side == 0 ? 1 : -1;
    const std::size_t arm = bone::left_arm + 2 * side;
    const std::size_t thigh = bone::left_thigh + 2 * side;
    attach(arm, bone::torso, {0, left * anatomy::half_shoulders, anatomy::shoulders}, -1, left);
    attach(arm + 1, arm, {0, 0, -anatomy::upper_arm}, -1, left);
    attach(thigh, bone::pelvis, {0, left * half_hips, 0}, -1, left);
    attach(thigh + 1, thigh, {0, 0, -anatomy::thigh}, 1, left);
  }
  return bones;
}

}  // namespace throng::viewer
