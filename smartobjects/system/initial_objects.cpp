// Places the objects that a run starts with: doors, the city's props and the scenario's objects.
#include "proto/run.pb.h"
#include "smartobjects/system/objects.h"

namespace throng::smartobjects {

Object Objects::door_for(EntranceId id, KindId kind) const {
  const city::City& city = store_.atlas.city();
  const city::Entrance& entrance = city.entrances[id];
  const Segment wall = city.solids[entrance.building].shape.edge_nearest_to(entrance.door);
  return {.kind = kind,
          .position = {entrance.door},
          .heading = degrees_of(right_of(wall.direction())),
          .entrance = id,
          .values = store_.kinds[kind].initial_values()};
}

// A lift serves the levels in its `floors` setting. Without those it serves the levels of the
// city's shaft at its position, and without a shaft, every level that has ground there.
std::vector<Floor> Objects::floors_of(const Object& object) const {
  const Kind& kind = store_.kinds[object.kind];
  if (!kind.joins_floors) return {{object.position.level}};
  const city::Atlas& atlas = store_.atlas;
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

void Objects::place_doors() {
  const city::City& city = store_.atlas.city();
  for (const EntranceId id : city.entrances.ids()) {
    const city::Entrance& entrance = city.entrances[id];
    if (!entrance.shop && entrance.door_kind.empty()) continue;
    const KindId kind =
        store_.kind_named(entrance.door_kind.empty() ? "automatic_door" : entrance.door_kind);
    place(door_for(id, kind),
          entrance.shop ? city.places[entrance.shop].label() : city.solids[entrance.building].name);
  }
}

void Objects::place_props() {
  const city::City& city = store_.atlas.city();
  for (const city::Prop& prop : city.props) {
    if (prop.role != city::Prop::Role::smart_object) continue;
    try {
      const KindId id = store_.kind_named(prop.kind);
      const Kind& kind = store_.kinds[id];
      // A 3D scene names the object itself. A map names its street or stop, which becomes a suffix.
      Object object{.kind = id,
                    .name = city.is_authored ? prop.name : "",
                    .position = prop.position,
                    .heading = prop.heading,
                    .is_drawn_elsewhere = city.is_authored && kind.commands.empty(),
                    .values = kind.initial_values()};
      for (const auto& [name, number] : prop.settings) {
        const auto index = index_of(kind.fields, name);
        if (!index) continue;
        const Field& field = kind.fields[*index];
        object.values[*index] =
            field.validate(field.initial.boolean() != nullptr
                               ? Value(number != 0)
                               : Value(std::clamp(number, field.min_value, field.max_value)));
      }
      place(std::move(object), city.is_authored ? "" : prop.name);
    } catch (const InputError& error) {
      store_.report("error", prop.name.empty() ? prop.kind : prop.name, "",
                    fmt::format("it is only shown: {}", error.what()));
    }
  }
}

void Objects::place_initial_objects() {
  place_doors();
  place_props();
  for (const proto::ScheduledObjectCommand& scheduled : store_.run.object_commands()) {
    try {
      if (scheduled.at() > 0) {
        check(scheduled.command());
        add_pending(scheduled.command());
        continue;
      }
      apply_command(scheduled.command());
      ++commands_done_;
    } catch (const InputError& error) {
      throw InputError("{}: {}", scheduled.source(), error.what());
    }
  }
  publish_changes();
}

}  // namespace throng::smartobjects
