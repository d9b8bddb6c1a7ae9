#include "tests/support/traffic_audit.h"

namespace throng::tests {

void TrafficAudit::check(const TestWorld& world) {
  constexpr float contact_distance = 0.15F;
  constexpr float max_real_braking = 9;
  const traffic::Traffic& traffic = world.crowds.traffic();
  const traffic::Streets& streets = traffic.streets();
  std::vector<std::pair<traffic::Footprint, traffic::VehicleId>> all;
  for (const traffic::VehicleId id : streets.active()) {
    all.emplace_back(streets.footprint_at(streets[id], streets[id].offset), id);
  }
  std::ranges::sort(all, {}, [](const auto& entry) { return entry.first.hull.centre.x; });
  for (auto one = all.begin(); one != all.end(); ++one) {
    const auto& [hull, z] = one->first;
    const auto when = [&, at = hull.centre] {
      return fmt::format("tick {} at {:.1f},{:.1f}", world.tick, at.x, at.y);
    };
    const auto collide = [&](const std::string& other) {
      collisions.try_emplace(traffic.name_of(one->second) + " and " + other, when());
    };
    for (auto other = one + 1;
         other != all.end() && other->first.hull.centre.x < hull.centre.x + 13; ++other) {
      if (hull.overlaps(other->first.hull) && std::abs(z - other->first.z) < 1.5F)
        collide(traffic.name_of(other->second));
    }
    for (const agentlib::NeighbourState& person :
         world.population.people().within({hull.centre, length(hull.half_size) + 1}, z)) {
      if (hull.distance_to(person.body.position) < contact_distance &&
          !traffic.passengers().is_aboard(person.body.id))
        collide(agentlib::name_of(person.body.id));
    }
    Record& record = records_
                         .try_emplace(streets[one->second].number,
                                      Record{hull.centre, 0, hull.centre, world.tick})
                         .first->second;
    const float metres = distance(std::exchange(record.position, hull.centre), hull.centre);
    const float speed = streets[one->second].speed;
    if (std::exchange(record.speed, speed) - speed > max_real_braking * seconds_per_tick)
      excessive_brakings.push_back(
          fmt::format("{}, {}: {}", traffic.name_of(one->second), when(),
                      traffic::Traffic::explain(streets[one->second].stop_reason)));
    if (distance(record.anchor, hull.centre) > 1)
      std::tie(record.anchor, record.since) = std::pair{hull.centre, world.tick};
    longest_stand = std::max(longest_stand, world.tick - record.since);
    metres_driven += metres;
    ++vehicle_steps;
  }
}

bool TrafficAudit::run_until(TestWorld& world, const std::function<bool()>& is_true,
                             Tick max_ticks) {
  for (const Tick end = world.tick + max_ticks; world.tick < end && !is_true();) {
    world.step();
    check(world);
  }
  return is_true();
}

}  // namespace throng::tests
