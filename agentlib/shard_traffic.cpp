// How a shard's people interact with traffic. There are far fewer vehicles than people, so each
// vehicle looks up the people near it.

#include "agentlib/shard.h"
#include "agentlib/traffic_review.h"

namespace throng::agentlib {

std::vector<Passer> Shard::passers_in(const std::vector<Box>& boxes) const {
  const BodyColumns& c = bodies_.columns();
  std::vector<Passer> found;
  for (std::uint32_t box = 0; box < boxes.size(); ++box) {
    bodies_.for_each_in(boxes[box], [&](Slot slot) {
      if (!is_own(slot)) return;
      found.push_back({box, bodies_.id_at(slot), bodies_.position_at(slot), c.z[slot],
                       Vec2{c.aim_x[slot], c.aim_y[slot]}, c.pace[slot] > 0});
    });
  }
  return found;
}

std::vector<Shard::Exposure> Shard::find_exposures(std::span<const Hazard> hazards) const {
  std::vector<Exposure> exposures;
  for (std::uint32_t index = 0; index < hazards.size(); ++index) {
    const Oblong reach = hazards[index].area.grown(Hazard::range);
    bodies_.for_each_in(reach.bounds(), [&](Slot slot) {
      if (is_own(slot) && reach.contains(bodies_.position_at(slot)) &&
          std::abs(bodies_.columns().z[slot] - hazards[index].z) < Hazard::headroom)
        exposures.emplace_back(slot, index);
    });
  }
  std::ranges::sort(exposures);
  return exposures;
}

void Shard::yield_to_traffic(std::span<const Hazard> hazards, std::span<const Exposure> exposures,
                             Tick tick) {
  const Surroundings around = surroundings(tick);
  std::vector<std::uint32_t> near;
  for (auto next = exposures.begin(); next != exposures.end();) {
    const Slot slot = next->first;
    for (near.clear(); next != exposures.end() && next->first == slot; ++next) {
      near.push_back(next->second);
    }
    const Body body = bodies_.at(slot);
    Person& person = people_[body.id];
    const std::optional<Steering> steering = mind_traffic(person, body, hazards, near, around);
    if (!steering) continue;
    review(slot, *steering, tick);
    person.progress_at = person.yielded_at = tick;
    if (steering->pace == 0) person.headway = {body.position, tick};
  }
}

// The kernel has left the previous positions in the scratch columns.
void Shard::keep_out_of_vehicles(std::span<const Hazard> hazards,
                                 std::span<const Exposure> exposures) {
  BodyColumns& c = bodies_.columns();
  // The second pass stops anybody who has slid from one vehicle into another.
  for (const bool may_slide : {true, false}) {
    for (const auto& [slot, index] : exposures) {
      if (hazards[index].kind != Hazard::Kind::vehicle) continue;
      const Vec2 from{bodies_.spare_columns().x[slot], bodies_.spare_columns().y[slot]};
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
      c.wall_free[slot] = 0;
    }
  }
}

}  // namespace throng::agentlib
