#include "agentlib/observe/render_state.h"

#include "agentlib/partition/partition.h"

namespace throng::agentlib {
namespace {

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
  if (person.steering_bias()) {
    Election looks = gaze_election(*person.steering_bias(), body.position, body.heading);
    if (!looks.nominees.empty())
      render_state.gaze =
          rotated_by_degrees(person.steering_bias()->route_direction, looks.tally().turn);
  }
  if (!person.task()) return render_state;
  const Task& task = *person.task();
  if (person.is_on_task() && !task.step.is_queueing)
    render_state.object_use = task.step.is_carried ? ObjectUse::riding : ObjectUse::using_it;
  if (task.arm) render_state.arm = arm_for(*task.arm, body, render_state.physique, tick);
  // A person looks at what they are about to touch.
  if (const auto& reach = task.step.reach ? task.step.reach : task.arm;
      reach && tick < reach->until)
    render_state.gaze = reach->target.xy() - body.position;
  return render_state;
}

}  // namespace throng::agentlib
