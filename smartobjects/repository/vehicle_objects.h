#pragma once

#include "smartobjects/runtime/script_runner.h"

namespace throng::smartobjects {

/// The objects that stand for vehicles, which traffic creates and moves.
class VehicleObjects final : public agentlib::TrafficObjects {
 public:
  VehicleObjects(ObjectStore& store, ScriptRunner& script_runner)
      : store_(store), script_runner_(script_runner) {}

  ObjectId add_vehicle_object(std::string_view kind, Position at) override {
    if (!store_.has_room_for(1)) return {};
    const KindId id = store_.kind_named(kind);
    const ObjectId object = store_.add({.kind = id,
                                        .position = at,
                                        .is_drawn_elsewhere = true,
                                        .is_vehicle = true,
                                        .values = store_.kinds[id].initial_values(),
                                        .floors = {{at.level}}});
    script_runner_.start(object);
    return object;
  }

  void move_object(ObjectId object, Position to) override {
    if (!store_.is_present(object) || store_[object].position == to) return;
    const Vector3 point = Vector3::at_height(to.point, store_.atlas.height_at(to));
    store_.relocate(object, point);
    store_.edit(object).home = point;
    store_.edit(object).position.level = to.level;
  }

  void set_variable(ObjectId object, std::string_view name, const Value& value) override {
    if (!store_.contains(object)) return;
    const Fields& fields = store_.kind_of(object).fields;
    const auto index = index_of(fields, name);
    if (!index || fields[*index].role == Field::Role::setting ||
        store_[object].values[*index] == value)
      return;
    const std::vector<std::string>& choices = fields[*index].choices;
    if (choices.empty() || std::ranges::count(choices, value.to_string()) > 0)
      store_.edit(object).values[*index] = value;
  }

  void record_use(ObjectId object, PersonId person) override {
    if (store_.contains(object)) store_.count_use(object, person);
  }

 private:
  ObjectStore& store_;
  ScriptRunner& script_runner_;
};

}  // namespace throng::smartobjects
