#include "agentlib/likeness.h"

#include "agentlib/territories.h"

namespace throng::agentlib {
namespace {

constexpr Tick glance_ticks = 18;
constexpr float within_earshot = 3;
static_assert(within_earshot < Territories::strip);

/// The direction to a random member of the party, or zero if that member is not near.
Vec2 towards_a_companion(const Body& body, const Party& party, const Bodies& bodies,
                         Random& random) {
  if (party.members.size() < 2) return {};
  PersonId other = party.members[random.below(party.members.size() - 1)];
  if (other == body.id) other = party.members.back();
  if (!bodies.contains(other)) return {};
  const Vec2 apart = bodies.position_at(bodies.slot_of(other)) - body.position;
  return length(apart) < within_earshot ? apart : Vec2{};
}

Vec2 gaze_of(Pose pose, const Body& body, const Party& party, const Bodies& bodies, Tick tick) {
  if (pose == Pose::applauding || pose == Pose::playing) return {};

  // Each person has a different phase, so that heads do not all turn at once.
  Random random(0, body.id.value, (tick + body.id.value * 7) / glance_ticks, "gaze");
  const float whim = random.uniform();
  if (pose == Pose::talking || whim < 0.2F) {
    const Vec2 companion = towards_a_companion(body, party, bodies, random);
    if (companion != Vec2{}) return companion;
  }
  if (body.pace > 0) return body.aim - body.position;
  return whim > 0.6F ? body.heading + left_of(body.heading) * random.uniform(-1, 1) : Vec2{};
}

}  // namespace

Likeness likeness_of(const Person& person, const Party& party, Slot slot, const Bodies& bodies,
                     Tick tick) {
  const Body body = bodies.at(slot);
  Likeness likeness{.id = body.id,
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
                    .physique = person.build.physique};
  if (person.sway()) {
    Election looks = election_of_a_look(*person.sway(), body.position, body.heading);
    if (!looks.nominees.empty()) likeness.gaze = turned(person.sway()->way, looks.count().turn);
  }
  if (!person.task()) return likeness;
  const Task& task = *person.task();
  if (person.is_lent() && !task.step.is_queueing)
    likeness.engagement = task.step.is_carried ? Engagement::riding : Engagement::using_it;
  if (task.arm) likeness.arm = arm_for(*task.arm, body, likeness.physique, tick);
  // A person looks at what they are about to touch.
  if (const auto& reach = task.step.reach ? task.step.reach : task.arm;
      reach && tick < reach->until)
    likeness.gaze = reach->target.plan() - body.position;
  return likeness;
}

}  // namespace throng::agentlib
