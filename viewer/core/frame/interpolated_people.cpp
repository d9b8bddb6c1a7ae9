#include "viewer/core/frame/interpolated_people.h"

#include "base/anatomy.h"
#include "proto/limits.h"

namespace throng::viewer {
namespace {

AnimationState first_animation(const PersonSnapshot& person) {
  return {Random(0, person.id.value, 0, "stride").uniform(0, 2 * pi), 1, person.pose, person.gaze};
}

AnimationState advance_animation(AnimationState animation, const PersonSnapshot& person,
                                 float height, float seconds) {
  constexpr float seconds_to_pose = 0.6F;

  const float speed = length(person.velocity);
  animation.stride_phase =
      std::fmod(animation.stride_phase + pi * speed * seconds / step_length(speed, height), 2 * pi);
  animation.head_yaw += (person.gaze - animation.head_yaw) * std::min(seconds * 5, 1.0F);
  if (animation.pose != person.pose &&
      (animation.pose_blend == 0 || animation.pose == Pose::standing)) {
    animation.pose = person.pose;
    animation.pose_blend = 0;
  }
  const float change = seconds / seconds_to_pose;
  animation.pose_blend = std::clamp(
      animation.pose_blend + (animation.pose == person.pose ? change : -change), 0.0F, 1.0F);
  return animation;
}

}  // namespace

Vec3 InterpolatedPerson::head_top() const {
  const float height_reduction = physique == Physique::wheelchair  ? 0.2F
                                 : animation.pose == Pose::sitting ? 0.46F * animation.pose_blend
                                 : animation.pose == Pose::seated  ? 0.22F * animation.pose_blend
                                                                   : 0;
  return feet + Vec3(0, 0, height * (1 - height_reduction));
}

float step_length(float speed, float height) {
  // A step is 0.41 of body height at 1.34 m/s. Length and cadence both grow as sqrt(speed).
  return 0.41F * height * std::sqrt(std::max(speed, 0.15F) / 1.34F);
}

void InterpolatedPeople::update(const PlaybackState& playback, float low, float high,
                                PersonId pinned) {
  const auto seconds =
      static_cast<float>(playback.tick - std::exchange(tick_, playback.tick)) / ticks_per_second;
  const bool has_jumped = seconds < 0 || seconds > 2;
  // The nearer frame decides which people exist, and gives the fields that cannot be interpolated.
  const auto [nearer, farther, fraction] = playback.by_nearness();

  people_.swap(previous_);
  people_.clear();
  auto before = previous_.begin();
  auto other = farther.people.begin();
  for (PersonSnapshot now : nearer.people) {
    if (now.id.value >= proto::max_people) break;
    while (other != farther.people.end() && other->id < now.id) {
      ++other;
    }
    if (other != farther.people.end() && other->id == now.id) {
      now.feet = mix(now.feet, other->feet, fraction);
      now.velocity = lerp(now.velocity, other->velocity, fraction);
      now.heading = lerp_angle(now.heading, other->heading, fraction);
    }
    if ((now.feet.z() < low || now.feet.z() > high) && now.id != pinned) continue;
    const float height = anatomy::stature_of(now.id, static_cast<std::size_t>(now.physique));
    while (before != previous_.end() && before->id < now.id) {
      ++before;
    }
    const bool goes_on = !has_jumped && before != previous_.end() && before->id == now.id;
    people_.push_back({now,
                       goes_on ? advance_animation(before->animation, now, height, seconds)
                               : first_animation(now),
                       height});
  }
}

}  // namespace throng::viewer
