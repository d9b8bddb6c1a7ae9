// How a shard's people interact with traffic. There are far fewer vehicles than people, so each
// vehicle looks up the people near it.

#include "agentlib/shards/shard.h"
#include "agentlib/steering/traffic_avoidance.h"

namespace throng::agentlib {

std::vector<NearbyPedestrian> Shard::pedestrians_in(const std::vector<Box>& boxes) const {
  const BodyColumns& c = bodies_.columns();
  std::vector<NearbyPedestrian> found;
  for (std::uint32_t box = 0; box < boxes.size(); ++box) {
    bodies_.for_each_in(boxes[box], [&](Slot slot) {
      if (!is_own(slot)) return;
      found.push_back({box, bodies_.id_at(slot), bodies_.position_at(slot), c.z[slot],
                       Vec2{c.aim_x[slot], c.aim_y[slot]}, c.desired_speed[slot] > 0});
    });
  }
  return found;
}

std::vector<Shard::HazardContact> Shard::find_hazard_contacts(
    std::span<const Hazard> hazards) const {
  std::vector<HazardContact> contacts;
  for (std::uint32_t index = 0; index < hazards.size(); ++index) {
    const OrientedBox reach = hazards[index].area.grown(Hazard::range);
    bodies_.for_each_in(reach.bounds(), [&](Slot slot) {
      if (is_own(slot) && reach.contains(bodies_.position_at(slot)) &&
          std::abs(bodies_.columns().z[slot] - hazards[index].z) < Hazard::max_height_difference)
        contacts.emplace_back(slot, index);
    });
  }
  std::ranges::sort(contacts);
  return contacts;
}

void Shard::yield_to_traffic(std::span<const Hazard> hazards,
                             std::span<const HazardContact> contacts, Tick tick) {
  const SteeringContext context = steering_context(tick);
  std::vector<std::uint32_t> near;
  for (auto next = contacts.begin(); next != contacts.end();) {
    const Slot slot = next->first;
    for (near.clear(); next != contacts.end() && next->first == slot; ++next) {
      near.push_back(next->second);
    }
    const Body body = bodies_.at(slot);
    Person& person = people_[body.id];
    const std::optional<Steering> steering = avoid_traffic(person, body, hazards, near, context);
    if (!steering) continue;
    apply_steering(slot, *steering, tick);
    person.progress_at = person.yielded_at = tick;
    if (steering->desired_speed == 0) person.progress_tracker = {body.position, tick};
  }
}

// The kernel has left the previous positions in the scratch columns.
void Shard::keep_out_of_vehicles(std::span<const Hazard> hazards,
                                 std::span<const HazardContact> contacts) {
  BodyColumns& c = bodies_.columns();
  // The second pass stops anybody who has slid from one vehicle into another.
  for (const bool may_slide : {true, false}) {
    for (const auto& [slot, index] : contacts) {
      if (hazards[index].kind != Hazard::Kind::vehicle) continue;
      const Vec2 from{bodies_.scratch_columns().x[slot], bodies_.scratch_columns().y[slot]};
      const Vec2 wanted = bodies_.position_at(slot) - from;
      const bool has_walls = !people_[bodies_.id_at(slot)].detour();
      Vec2 step = step_clear_of(hazards[index].area, from, wanted,
                                has_walls ? &atlas_.walls(c.level[slot]) : nullptr);
      if (step == wanted || (!may_slide && keeps_clear_of(hazards[index].area, from, wanted)))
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
