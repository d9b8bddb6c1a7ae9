#pragma once

#include "agentlib/shards/agent_directory.h"
#include "smartobjects/runtime/script_runner.h"

namespace throng::smartobjects {

/// Detects people near objects. A sensor sleeps until a person enters its zone, and then scans
/// every few ticks until the zone is empty.
class Sensors {
 public:
  Sensors(ObjectStore& store, ScriptRunner& script_runner)
      : store_(store), script_runner_(script_runner) {}

  void wake(ObjectId id);
  /// Reports that a person inside the building wants to leave through this door.
  void knock(ObjectId id, PersonId person);
  void forget(ObjectId id) { awake_.erase(id); }
  bool is_awake(ObjectId id) const { return awake_.contains(id); }

  void scan_due_sensors();

  THRONG_FIELDS(awake_);

 private:
  struct ScanState {
    /// The people found by the last scan, in order of id.
    std::vector<PersonId> seen;
    Tick due = 0;
    /// After a knock, the sensor counts as occupied until this tick.
    Tick occupied_until = 0;

    THRONG_FIELDS(seen, due, occupied_until);
  };

  agentlib::Circle range_of(ObjectId id) const;
  /// Returns whether the sensor is occupied.
  bool scan(ObjectId id, ScanState& sensor);

  ObjectStore& store_;
  ScriptRunner& script_runner_;
  std::map<ObjectId, ScanState> awake_;
};

}  // namespace throng::smartobjects
