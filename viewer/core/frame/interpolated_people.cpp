#include "viewer/core/frame/interpolated_people.h"

#include "base/anatomy.h"
#include "proto/limits.h"

namespace throng::viewer {
namespace {

/// Fields that cannot be interpolated are taken from `from`.
PersonSnapshot blend(PersonSnapshot from, const PersonSnapshot& to, float fraction) {
  from.feet += (to.feet - from.feet) * fraction;
  from.velocity = lerp(from.velocity, to.velocity, fraction);
  from.heading = lerp_angle(from.heading, to.heading, fraction);
  return from;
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

const InterpolatedPerson* InterpolatedPeople::find(PersonId id) const {
  const auto found = std::ranges::lower_bound(people_, id, {}, &InterpolatedPerson::id);
  return found != people_.end() && found->id == id ? &*found : nullptr;
}

void InterpolatedPeople::update(const PlaybackState& playback, float low, float high,
                                PersonId pinned) {
  const auto seconds =
      static_cast<float>(playback.tick - std::exchange(tick_, playback.tick)) / ticks_per_second;
  ++render_count_;
  // The frame that is nearer in time decides which people exist.
  const bool is_late = playback.fraction() >= 0.5F;
  const std::vector<PersonSnapshot>& nearer = (is_late ? playback.after : playback.before)->people;
  const std::vector<PersonSnapshot>& farther = (is_late ? playback.before : playback.after)->people;
  const float fraction = is_late ? 1 - playback.fraction() : playback.fraction();

  people_.clear();
  auto other = farther.begin();
  for (const PersonSnapshot& person : nearer) {
    if (person.id.value >= proto::max_people) break;
    while (other != farther.end() && other->id < person.id) {
      ++other;
    }
    const bool is_in_both = other != farther.end() && other->id == person.id;
    const PersonSnapshot now = is_in_both ? blend(person, *other, fraction) : person;
    if ((now.feet.z() < low || now.feet.z() > high) && now.id != pinned) continue;
    const float height = anatomy::stature_of(person.id, static_cast<std::size_t>(person.physique));
    people_.push_back({now, advance_animation(now, height, seconds), height});
  }
}

AnimationState InterpolatedPeople::advance_animation(const PersonSnapshot& person, float height,
                                                     float seconds) {
  constexpr float seconds_to_pose = 0.6F;

  if (!animations_.contains(person.id)) animations_.resize(person.id.value + 1);
  AnimationState& animation = animations_[person.id];
  const float gaze = person.gaze;
  const bool has_jumped = seconds < 0 || seconds > 2;
  if (std::exchange(animation.last_render, render_count_) != render_count_ - 1 || has_jumped) {
    const float stride_phase = Random(0, person.id.value, 0, "stride").uniform(0, 2 * pi);
    return animation = {stride_phase, 1, person.pose, gaze, render_count_};
  }
  const float speed = length(person.velocity);
  animation.stride_phase =
      std::fmod(animation.stride_phase + pi * speed * seconds / step_length(speed, height), 2 * pi);
  animation.head_yaw += (gaze - animation.head_yaw) * std::min(seconds * 5, 1.0F);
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

}  // namespace throng::viewer
