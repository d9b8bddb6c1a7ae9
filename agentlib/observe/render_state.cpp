#include "agentlib/observe/render_state.h"

#include <numbers>

#include "agentlib/partition/partition.h"
#include "base/anatomy.h"

namespace throng::agentlib {
namespace {

constexpr float degrees_per_radian = 180 / std::numbers::pi_v<float>;
constexpr Tick glance_ticks = 18;
constexpr float max_gaze_distance = 3;
static_assert(max_gaze_distance < Partition::halo);

/// The direction to a random member of the party, or zero if that member is not near.
Vec2 towards_a_companion(const Body& body, const Party& party, const Bodies& bodies,
                         Random& random) {
  if (party.members.size() < 2) return {};
  PersonId other = party.members[random.below(party.members.size() - 1)];
  if (other == body.id) other = party.members.back();
  if (!bodies.contains(other)) return {};
  const Vec2 offset = bodies.position_at(bodies.slot_of(other)) - body.position;
  return length(offset) < max_gaze_distance ? offset : Vec2{};
}

Vec2 gaze_of(Pose pose, const Body& body, const Party& party, const Bodies& bodies, Tick tick) {
  if (pose == Pose::applauding || pose == Pose::playing) return {};

  // Each person has a different phase, so that heads do not all turn at once.
  Random random(0, body.id.value, (tick + body.id.value * 7) / glance_ticks, "gaze");
  const float draw = random.uniform();
  if (pose == Pose::talking || draw < 0.2F) {
    const Vec2 companion = towards_a_companion(body, party, bodies, random);
    if (companion != Vec2{}) return companion;
  }
  if (body.desired_speed > 0) return body.aim - body.position;
  return draw > 0.6F ? body.heading + left_of(body.heading) * random.uniform(-1, 1) : Vec2{};
}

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

RenderState render_state_of(const Person& person, const Party& party, Slot slot,
                            const Bodies& bodies, Tick tick) {
  const Body body = bodies.at(slot);
  RenderState render_state{.id = body.id,
                           .group = person.group,
                           .party = person.party,
                           .position = {body.position, body.level},
                           .z = body.z,
                           .velocity = body.velocity,
                           .heading = body.heading,
                           .gaze = gaze_of(person.pose(), body, party, bodies, tick),
                           .is_walking = is_walking(person, body),
                           .activity = person.activity,
                           .pose = person.pose(),
                           .physique = person.body_traits.physique};
  if (const auto& bias = person.steering_bias()) {
    Election looks = gaze_election(*bias, body.position, body.heading);
    if (!looks.nominees.empty())
      render_state.gaze = rotated_by_degrees(bias->route_direction, looks.tally().turn);
  }
  if (!person.task()) return render_state;
  const Task& task = *person.task();
  if (person.is_on_task() && !task.step.is_queueing)
    render_state.object_use = task.step.is_carried ? ObjectUse::riding : ObjectUse::using_it;
  if (task.arm) render_state.arm = arm_for(*task.arm, body, render_state.physique, tick);
  // A person looks at what they are about to touch.
  const auto& reach = task.step.reach ? task.step.reach : task.arm;
  if (reach && tick < reach->until) render_state.gaze = reach->target.xy() - body.position;
  return render_state;
}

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
