#pragma once

#include "smartobjects/runtime/script_runner.h"

namespace throng::smartobjects {

/// The objects that stand for vehicles, which traffic creates and moves.
class VehicleObjects final : public agentlib::TrafficObjects {
 public:
  VehicleObjects(ObjectStore& store, ScriptRunner& script_runner)
      : store_(store), script_runner_(script_runner) {}

  ObjectId add_vehicle_object(std::string_view kind, Position at) override;
  void move_object(ObjectId object, Position to) override;
  void set_variable(ObjectId object, std::string_view name, const Value& value) override;
  void record_use(ObjectId object, PersonId person) override { store_.count_use(object, person); }

 private:
  ObjectStore& store_;
  ScriptRunner& script_runner_;
};

}  // namespace throng::smartobjects
