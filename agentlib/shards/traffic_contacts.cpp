#include "agentlib/shards/traffic_contacts.h"

#include "agentlib/steering/traffic_avoidance.h"

namespace throng::agentlib {

TrafficContacts::TrafficContacts(Shard& shard, std::span<const Hazard> hazards)
    : shard_(shard), hazards_(hazards) {
  const std::vector<float>& z = shard.bodies.columns().z;
  for (std::uint32_t index = 0; index < hazards.size(); ++index) {
    const OrientedBox reach = hazards[index].area.grown(Hazard::range);
    shard.for_each_in(reach.bounds(), [&](Slot slot) {
      if (reach.contains(shard.bodies.position_at(slot)) &&
          std::abs(z[slot] - hazards[index].z) < Hazard::max_height_difference)
        contacts_.emplace_back(slot, index);
    });
  }
  std::ranges::sort(contacts_);
}

void TrafficContacts::yield(Tick tick) {
  const SteeringContext context = shard_.steering_context(tick);
  std::vector<std::uint32_t> near;
  for (auto next = contacts_.begin(); next != contacts_.end();) {
    const Slot slot = next->first;
    for (near.clear(); next != contacts_.end() && next->first == slot; ++next) {
      near.push_back(next->second);
    }
    const Body body = shard_.bodies.at(slot);
    Person& person = shard_.people[body.id];
    const std::optional<Steering> steering = avoid_traffic(person, body, hazards_, near, context);
    if (!steering) continue;
    shard_.apply_steering(slot, *steering, tick);
    person.progress_at = person.yielded_at = tick;
    if (steering->desired_speed == 0) person.progress_tracker = {body.position, tick};
  }
}

void TrafficContacts::keep_out_of_vehicles() {
  BodyColumns& c = shard_.bodies.columns();
  const ScratchColumns& before = shard_.bodies.scratch_columns();
  // The second pass stops anybody who has slid from one vehicle into another.
  for (const bool may_slide : {true, false}) {
    for (const auto& [slot, index] : contacts_) {
      if (hazards_[index].kind != Hazard::Kind::vehicle) continue;
      const Vec2 from{before.x[slot], before.y[slot]};
      const Vec2 wanted = shard_.bodies.position_at(slot) - from;
      const bool has_walls = !shard_.people[shard_.bodies.id_at(slot)].detour();
      Vec2 step = step_clear_of(hazards_[index].area, from, wanted,
                                has_walls ? &shard_.atlas.walls(c.level[slot]) : nullptr);
      if (step == wanted || (!may_slide && keeps_clear_of(hazards_[index].area, from, wanted)))
        continue;
      if (!may_slide) step = {};
      std::tie(c.x[slot], c.y[slot]) = std::pair{from.x + step.x, from.y + step.y};
      c.velocity_x[slot] = step.x * ticks_per_second;
      c.velocity_y[slot] = step.y * ticks_per_second;
      c.wall_clearance[slot] = 0;
    }
  }
}

}  // namespace throng::agentlib
