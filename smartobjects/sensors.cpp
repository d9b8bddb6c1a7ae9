#include "smartobjects/sensors.h"

namespace throng::smartobjects {

void Sensors::wake(ObjectId id) {
  if (watches_.try_emplace(id).second) inventory_.edit(id);
}

void Sensors::knock(ObjectId id, PersonId person) {
  wake(id);
  Watch& watch = watches_.at(id);
  const Tick now = inventory_.now();
  if (now + 1 < watch.knock_lasts) return;
  watch.knock_lasts = now + ticks_per_second;
  watch.due = now;
  plans_.call(id, "on_knock", {plans_.describe(person, id)});
}

agentlib::Circle Sensors::range_of(ObjectId id) const {
  const Kind& kind = inventory_.kind_of(id);
  if (!kind.sensor || !inventory_[id].works()) return {inventory_[id].position.point, 0};
  const agentlib::Zone zone = zones_of(inventory_[id], kind).front();
  return {zone.centre.point, zone.half.x};
}

void Sensors::look_round() {
  const Tick now = inventory_.now();
  if (inventory_.population.people().is_spread()) {
    std::vector<agentlib::Circle> circles;
    for (const auto& [id, watch] : watches_) {
      if (watch.due <= now) circles.push_back(range_of(id));
    }
    inventory_.population.people().survey(circles);
  }
  for (auto next = watches_.begin(); next != watches_.end();) {
    auto& [id, watch] = *next;
    if (watch.due > now || look(id, watch)) {
      ++next;
    } else {
      inventory_.edit(id);
      next = watches_.erase(next);
    }
  }
}

bool Sensors::look(ObjectId id, Watch& watch) {
  constexpr Tick between_looks = 3;
  std::vector<PersonId> seen;
  for (const auto& other : inventory_.population.people().within(range_of(id), inventory_[id].z)) {
    seen.push_back(other.body.id);
  }
  std::ranges::sort(seen);
  const auto tell_of_those_only_in = [&](const auto& these, const auto& those,
                                         const char* function) {
    if (!plans_.has_function(id, function)) return;
    for (const PersonId person : these) {
      if (!std::ranges::binary_search(those, person))
        plans_.call(id, function, {plans_.describe(person, id)});
    }
  };
  tell_of_those_only_in(watch.seen, seen, "on_leave");
  tell_of_those_only_in(seen, watch.seen, "on_enter");
  watch.seen = std::move(seen);
  watch.due = inventory_.now() + between_looks;
  const bool is_occupied = !watch.seen.empty() || inventory_.now() < watch.knock_lasts;
  if (inventory_[id].values[occupied_field] != Value(is_occupied))
    inventory_.edit(id).values[occupied_field] = is_occupied;
  return is_occupied;
}

}  // namespace throng::smartobjects
