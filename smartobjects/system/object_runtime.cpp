#include "smartobjects/system/object_runtime.h"

namespace throng::smartobjects {

ObjectId ObjectRuntime::place(Object object, std::string_view name_suffix) {
  object.floors = floors_of(object, store);
  object.position.level = object.floors.front().level;
  if (store.kinds[object.kind].joins_floors)
    object.values[rise_field] = object.floors.back().height;
  if (object.entrance && store.door_in(object.entrance)) {
    const ObjectId previous = store.door_in(object.entrance);
    if (object.name.empty()) object.name = store[previous].name;
    remove(previous);
  }
  const ObjectId id = store.add(std::move(object), name_suffix);
  script_runner.start(id);
  // A person may already be standing in the sensor's range.
  if (store.kind_of(id).sensor) sensors.wake(id);
  shafts_dirty = shafts_dirty || store.kind_of(id).joins_floors;
  return id;
}

void ObjectRuntime::remove(ObjectId id) {
  script_runner.plans().stop(id, "it has been removed");
  wiring.forget(id);
  store.remove(id);
}

// People and minds learn of a removal within a few ticks, apart from those who are walking to the
// object. Freeing in batches bounds the cost of the search for wires and messages.
void ObjectRuntime::free_removed() {
  constexpr Tick interval = 5 * ticks_per_second;
  if (store.now() % interval != 0) return;
  std::set<ObjectId> freed;
  for (const ObjectId id : store.removed()) {
    if (store[id].removed_at + interval > store.now() ||
        !script_runner.plans().bookings_of(id).empty())
      continue;
    sensors.forget(id);
    freed.insert(freed.end(), id);
  }
  if (freed.empty()) return;
  wiring.drop_messages_for(freed);
  wiring.drop_timers_of(freed);
  store.erase(freed);
}

void ObjectRuntime::configure(ObjectId id, std::uint32_t field, Value value) {
  const Kind& kind = store.kind_of(id);
  Object& object = store.edit(id);
  object.values[field] = std::move(value);
  if (kind.fields[field].role == Field::Role::setting) ++store.layout_version;
  if (kind.sensor) sensors.wake(id);
  if (object.is_working()) {
    script_runner.call(id, "on_configure", {kind.fields[field].name});
    script_runner.restart_run_loop(id);
    return;
  }
  object.fault.clear();
  script_runner.start(id);
  shafts_dirty = true;
}

Object door_for(EntranceId id, KindId kind, const ObjectStore& store) {
  const city::City& city = store.atlas.city();
  const city::Entrance& entrance = city.entrances[id];
  const Segment wall = city.solids[entrance.building].shape.edge_nearest_to(entrance.door);
  return {.kind = kind,
          .position = {entrance.door},
          .heading = degrees_of(right_of(wall.direction())),
          .entrance = id,
          .values = store.kinds[kind].initial_values()};
}

// A lift serves the levels in its `floors` setting. Without those it serves the levels of the
// city's shaft at its position, and without a shaft, every level that has ground there.
std::vector<Floor> floors_of(const Object& object, const ObjectStore& store) {
  const Kind& kind = store.kinds[object.kind];
  if (!kind.joins_floors) return {{object.position.level}};
  const city::Atlas& atlas = store.atlas;
  const Vec2 point = object.position.point;
  std::set<Level> levels;

  const auto shaft = std::ranges::find(atlas.city().shafts, point, &city::Shaft::point);
  if (const Value& given = object.values[floors_field]; given.length() > 0) {
    for (const Value::Entry& entry : *given.entries()) {
      const auto level = static_cast<Level>(checked_number(entry.value, -1000, 1000, "a floor"));
      if (!entry.value.is_integer() || !atlas.has_standing_room({point, level}))
        throw InputError("level {} has no ground there", entry.value.to_string());
      levels.insert(level);
    }
  } else if (shaft != atlas.city().shafts.end()) {
    levels.insert(shaft->levels.begin(), shaft->levels.end());
  } else {
    for (const auto& [level, geometry] : atlas.city().levels) {
      if (level < city::first_staircase_level && atlas.has_standing_room({point, level}))
        levels.insert(level);
    }
  }
  if (levels.size() < 2)
    throw InputError("it joins floors, and there are not two with ground there");
  std::vector<Floor> floors;
  floors.reserve(levels.size());
  for (const Level level : levels) {
    floors.push_back(
        {level, atlas.height_at({point, level}) - atlas.height_at({point, *levels.begin()})});
  }
  return floors;
}

}  // namespace throng::smartobjects
