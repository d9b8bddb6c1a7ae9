#pragma once

#include "smartobjects/runtime/sensors.h"

namespace throng::smartobjects {

/// The parts that run objects, and the changes to an object that must keep all of them in step.
struct ObjectRuntime {
  ObjectRuntime(const proto::RunSpec& run, const city::Atlas& atlas, agentlib::PhaseAccess& people)
      : store(run, atlas, people) {}

  /// Replaces any door in the same entrance. Throws InputError, and has then changed nothing.
  ObjectId place(Object object, std::string_view name_suffix = "");
  void remove(ObjectId id);
  /// Frees the removed objects that nothing needs any more. Call it once in every tick.
  void free_removed();
  /// Setting any field also restarts an object that is out of order.
  void configure(ObjectId id, std::uint32_t field, Value value);

  ObjectStore store;
  Wiring wiring{store};
  ScriptRunner script_runner{store, wiring};
  Sensors sensors{store, script_runner};
  /// Whether the list of working lifts may have changed.
  bool shafts_dirty = true;
};

/// Returns a door that fits an entrance and faces outwards.
Object door_for(EntranceId id, KindId kind, const ObjectStore& store);
/// Throws InputError if the object joins floors, and there are not two.
std::vector<Floor> floors_of(const Object& object, const ObjectStore& store);

}  // namespace throng::smartobjects
