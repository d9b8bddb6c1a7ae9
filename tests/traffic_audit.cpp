#include "tests/traffic_audit.h"

namespace throng::tests {

void TrafficAudit::look(const Scene& scene) {
  constexpr float shoulder = 0.15F;
  constexpr float beyond_any_brakes = 9;
  const traffic::Traffic& traffic = scene.crowds.traffic();
  const traffic::Streets& streets = traffic.streets();
  std::vector<std::pair<traffic::Footprint, traffic::VehicleId>> all;
  for (const traffic::VehicleId id : streets.on_the_road()) {
    all.emplace_back(streets.footprint_at(streets[id], streets[id].at), id);
  }
  std::ranges::sort(all, {}, [](const auto& entry) { return entry.first.hull.centre.x; });
  for (auto one = all.begin(); one != all.end(); ++one) {
    const auto& [hull, z] = one->first;
    const auto when = [&, at = hull.centre] {
      return fmt::format("tick {} at {:.1f},{:.1f}", scene.tick, at.x, at.y);
    };
    const auto collide = [&](const std::string& other) {
      collisions.try_emplace(traffic.name_of(one->second) + " and " + other, when());
    };
    for (auto other = one + 1;
         other != all.end() && other->first.hull.centre.x < hull.centre.x + 13; ++other) {
      if (hull.overlaps(other->first.hull) && std::abs(z - other->first.z) < 1.5F)
        collide(traffic.name_of(other->second));
    }
    for (const agentlib::Sighting& person :
         scene.population.people().within({hull.centre, length(hull.half) + 1}, z)) {
      if (hull.distance_to(person.body.position) < shoulder &&
          !traffic.passengers().is_aboard(person.body.id))
        collide(agentlib::name_of(person.body.id));
    }
    Record& record = records_
                         .try_emplace(streets[one->second].number,
                                      Record{hull.centre, 0, hull.centre, scene.tick})
                         .first->second;
    const float metres = distance(std::exchange(record.position, hull.centre), hull.centre);
    const float speed = streets[one->second].speed;
    if (std::exchange(record.speed, speed) - speed > beyond_any_brakes * seconds_per_tick)
      jolts.push_back(fmt::format("{}, {}: {}", traffic.name_of(one->second), when(),
                                  traffic::Traffic::explain(streets[one->second].hindrance)));
    if (distance(record.mark, hull.centre) > 1)
      std::tie(record.mark, record.since) = std::pair{hull.centre, scene.tick};
    longest_stand = std::max(longest_stand, scene.tick - record.since);
    metres_driven += metres;
    ++vehicle_steps;
  }
}

bool TrafficAudit::run_until(Scene& scene, const std::function<bool()>& is_true, Tick most) {
  for (const Tick end = scene.tick + most; scene.tick < end && !is_true();) {
    scene.step();
    look(scene);
  }
  return is_true();
}

}  // namespace throng::tests
