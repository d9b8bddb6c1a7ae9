#include "smartobjects/system/city_objects.h"

namespace throng::smartobjects {

void place_doors(ObjectRuntime& runtime) {
  const city::City& city = runtime.store.atlas.city();
  for (const EntranceId id : city.entrances.ids()) {
    const city::Entrance& entrance = city.entrances[id];
    if (!entrance.shop && entrance.door_kind.empty()) continue;
    const KindId kind = runtime.store.kind_named(entrance.door_kind.empty() ? "automatic_door"
                                                                            : entrance.door_kind);
    runtime.place(door_for(id, kind, runtime.store), entrance.shop
                                                         ? city.places[entrance.shop].label()
                                                         : city.solids[entrance.building].name);
  }
}

void place_props(ObjectRuntime& runtime) {
  const city::City& city = runtime.store.atlas.city();
  for (const city::Prop& prop : city.props) {
    if (prop.role != city::Prop::Role::smart_object) continue;
    try {
      const KindId id = runtime.store.kind_named(prop.kind);
      const Kind& kind = runtime.store.kinds[id];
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
      runtime.place(std::move(object), city.is_authored ? "" : prop.name);
    } catch (const InputError& error) {
      runtime.store.report("error", prop.name.empty() ? prop.kind : prop.name, "",
                           fmt::format("it is only shown: {}", error.what()));
    }
  }
}

}  // namespace throng::smartobjects
