#include "smartobjects/runtime/sensors.h"

namespace throng::smartobjects {

void Sensors::wake(ObjectId id) {
  if (awake_.try_emplace(id).second) store_.edit(id);
}

void Sensors::knock(ObjectId id, PersonId person) {
  wake(id);
  ScanState& sensor = awake_.at(id);
  const Tick now = store_.now();
  if (now + 1 < sensor.occupied_until) return;
  sensor.occupied_until = now + ticks_per_second;
  sensor.due = now;
  script_runner_.call(id, "on_knock", {store_.describe(person, id)});
}

agentlib::Circle Sensors::range_of(ObjectId id) const {
  const Kind& kind = store_.kind_of(id);
  if (!kind.sensor || !store_[id].is_working()) return {store_[id].position.point, 0};
  const agentlib::Zone zone = zones_of(store_[id], kind).front();
  return {zone.centre.point, zone.half_size.x};
}

void Sensors::scan_due_sensors() {
  const Tick now = store_.now();
  if (store_.population.people().is_distributed()) {
    std::vector<agentlib::Circle> circles;
    for (const auto& [id, sensor] : awake_) {
      if (sensor.due <= now) circles.push_back(range_of(id));
    }
    store_.population.people().fetch_bodies(circles);
  }
  for (auto next = awake_.begin(); next != awake_.end();) {
    auto& [id, sensor] = *next;
    if (sensor.due > now || scan(id, sensor)) {
      ++next;
    } else {
      store_.edit(id);
      next = awake_.erase(next);
    }
  }
}

bool Sensors::scan(ObjectId id, ScanState& sensor) {
  constexpr Tick scan_interval = 3;
  std::vector<PersonId> seen;
  for (const auto& other : store_.population.people().within(range_of(id), store_[id].z)) {
    seen.push_back(other.body.id);
  }
  std::ranges::sort(seen);
  const auto notify_difference = [&](const auto& these, const auto& those, const char* function) {
    if (!script_runner_.has_function(id, function)) return;
    for (const PersonId person : these) {
      if (!std::ranges::binary_search(those, person))
        script_runner_.call(id, function, {store_.describe(person, id)});
    }
  };
  notify_difference(sensor.seen, seen, "on_leave");
  notify_difference(seen, sensor.seen, "on_enter");
  sensor.seen = std::move(seen);
  sensor.due = store_.now() + scan_interval;
  const bool is_occupied = !sensor.seen.empty() || store_.now() < sensor.occupied_until;
  if (store_[id].values[occupied_field] != Value(is_occupied))
    store_.edit(id).values[occupied_field] = is_occupied;
  return is_occupied;
}

}  // namespace throng::smartobjects
