#include "agentlib/gaze.h"

namespace throng::agentlib {
namespace {

constexpr Tick glance_ticks = 18;
constexpr float within_earshot = 3;

/// Towards one of their party who is near; zero if the one drawn is not.
Vec2 towards_a_companion(PersonId id, const Population& population, Random& random) {
  const std::vector<PersonId>& party = population.party(population.people()[id].party).members;
  if (party.size() < 2) return {};
  PersonId other = party[random.below(party.size() - 1)];
  if (other == id) other = party.back();
  const Bodies& bodies = population.bodies();
  if (!bodies.contains(other)) return {};
  const Vec2 apart =
      bodies.position_at(bodies.slot_of(other)) - bodies.position_at(bodies.slot_of(id));
  return length(apart) < within_earshot ? apart : Vec2{};
}

}  // namespace

Vec2 gaze_of(PersonId id, const Population& population) {
  const Person& person = population.people()[id];
  if (person.pose() == Pose::reaching || person.pose() == Pose::applauding ||
      person.pose() == Pose::playing)
    return {};

  // Each has their own rhythm, so that heads do not turn together.
  Random random(0, id.value, (population.tick() + id.value * 7) / glance_ticks, "gaze");
  const float whim = random.uniform();
  if (person.pose() == Pose::talking || whim < 0.2F) {
    const Vec2 companion = towards_a_companion(id, population, random);
    if (companion != Vec2{}) return companion;
  }
  const BodyColumns& columns = population.bodies().columns();
  const Slot slot = population.bodies().slot_of(id);
  if (columns.pace[slot] > 0)
    return Vec2{columns.aim_x[slot], columns.aim_y[slot]} - population.bodies().position_at(slot);
  const Vec2 heading{columns.heading_x[slot], columns.heading_y[slot]};
  return whim > 0.6F ? heading + left_of(heading) * random.uniform(-1, 1) : Vec2{};
}

}  // namespace throng::agentlib
