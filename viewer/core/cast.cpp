#include "viewer/core/cast.h"

#include "base/anatomy.h"
#include "proto/limits.h"

namespace throng::viewer {
namespace {

/// Fields that cannot be interpolated are taken from `from`.
Figure blend(Figure from, const Figure& to, float share) {
  from.feet += (to.feet - from.feet) * share;
  from.velocity = between(from.velocity, to.velocity, share);
  from.heading = angle_between(from.heading, to.heading, share);
  return from;
}

}  // namespace

Vec3 Actor::crown() const {
  const float seated = physique == Physique::wheelchair ? 0.2F
                       : motion.pose == Pose::sitting   ? 0.46F * motion.posed
                       : motion.pose == Pose::seated    ? 0.22F * motion.posed
                                                        : 0;
  return feet + Vec3(0, 0, height * (1 - seated));
}

float step_length(float speed, float height) {
  // A step is 0.41 of body height at 1.34 m/s. Length and cadence both grow as sqrt(speed).
  return 0.41F * height * std::sqrt(std::max(speed, 0.15F) / 1.34F);
}

const Actor* Cast::find(PersonId id) const {
  const auto found = std::ranges::lower_bound(actors_, id, {}, &Actor::id);
  return found != actors_.end() && found->id == id ? &*found : nullptr;
}

void Cast::update(const Moment& moment, float low, float high, PersonId kept) {
  const auto seconds =
      static_cast<float>(moment.tick - std::exchange(tick_, moment.tick)) / ticks_per_second;
  ++picture_;
  // The frame that is nearer in time decides which people exist.
  const bool is_late = moment.share() >= 0.5F;
  const std::vector<Figure>& nearer = (is_late ? moment.after : moment.before)->people;
  const std::vector<Figure>& farther = (is_late ? moment.before : moment.after)->people;
  const float share = is_late ? 1 - moment.share() : moment.share();

  actors_.clear();
  auto other = farther.begin();
  for (const Figure& figure : nearer) {
    if (figure.id.value >= proto::most_people) break;
    while (other != farther.end() && other->id < figure.id) {
      ++other;
    }
    const bool is_in_both = other != farther.end() && other->id == figure.id;
    const Figure now = is_in_both ? blend(figure, *other, share) : figure;
    if ((now.feet.z() < low || now.feet.z() > high) && now.id != kept) continue;
    const float height = anatomy::stature_of(figure.id, static_cast<std::size_t>(figure.physique));
    actors_.push_back({now, move(now, height, seconds), height});
  }
}

Motion Cast::move(const Figure& figure, float height, float seconds) {
  constexpr float seconds_to_pose = 0.6F;

  if (!motions_.contains(figure.id)) motions_.resize(figure.id.value + 1);
  Motion& motion = motions_[figure.id];
  const float gaze = figure.gaze;
  const bool has_jumped = seconds < 0 || seconds > 2;
  if (std::exchange(motion.seen_in, picture_) != picture_ - 1 || has_jumped) {
    const float stride = Random(0, figure.id.value, 0, "stride").uniform(0, 2 * pi);
    return motion = {stride, 1, figure.pose, gaze, picture_};
  }
  const float speed = length(figure.velocity);
  motion.stride =
      std::fmod(motion.stride + pi * speed * seconds / step_length(speed, height), 2 * pi);
  motion.neck += (gaze - motion.neck) * std::min(seconds * 5, 1.0F);
  if (motion.pose != figure.pose && (motion.posed == 0 || motion.pose == Pose::standing)) {
    motion.pose = figure.pose;
    motion.posed = 0;
  }
  const float change = seconds / seconds_to_pose;
  motion.posed =
      std::clamp(motion.posed + (motion.pose == figure.pose ? change : -change), 0.0F, 1.0F);
  return motion;
}

}  // namespace throng::viewer
