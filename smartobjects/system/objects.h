#pragma once

#include "base/sections.h"
#include "smartobjects/repository/object_repository.h"
#include "smartobjects/runtime/sensors.h"
#include "smartobjects/runtime/wiring.h"

namespace throng::proto {
class Building;
class ObjectCommand;
class ReviseKinds;
}  // namespace throng::proto

namespace throng::smartobjects {

/// Simulates a city's objects. They sense, control and block people only through calls to agentlib.
/// This class sends no messages: its output waits in the outbox.
class Objects {
 public:
  Objects(const proto::RunSpec& run, const city::Atlas& atlas, agentlib::Population& population)
      : store_(run, atlas, population), shafts_(atlas.city().shafts) {}
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;

  /// Places the city's doors and props, then applies the scenario's commands for tick 0. Throws
  /// InputError, with the file and line, for an invalid command. Defined in initial_objects.cpp.
  void place_initial_objects();

  // Commands, defined in commands.cpp.

  /// Throws InputError if the command is invalid.
  void check(const proto::ObjectCommand& command) const;
  /// Lets later checks name the object that a checked command is going to place.
  void add_pending(const proto::ObjectCommand& command);
  /// An invalid command changes nothing, and is reported in a `refused` event.
  void execute(const proto::ObjectCommand& command);

  // The same two steps for edited kinds, defined in kind_revision.cpp.

  void check(const proto::ReviseKinds& revision) const;
  void execute(const proto::ReviseKinds& revision);

  /// Runs the objects' phase of a tick. Returns a hash of the changed objects, if there are any.
  std::optional<std::uint64_t> advance();

  Outbox take_outbox() { return std::exchange(store_.outbox, {}); }
  agentlib::ObjectQueries& object_queries() { return repository_; }
  const ObjectRepository& repository() const { return repository_; }
  const ObjectStore& store() const { return store_; }
  const PendingObjects& pending() const { return pending_; }
  const ScriptRunner& script_runner() const { return script_runner_; }
  const Wiring& wiring() const { return wiring_; }

  /// Returns the message that makes CITY add the building.
  proto::Building describe_building(ObjectId id) const;

  /// Checks the objects, wires, animations, plans, slots and queues. Call it between ticks.
  void validate() const;
  void save(StateWriter& state) const;
  /// The population must be restored first.
  void restore(StateReader& state);
  THRONG_FIELDS(sensors_, shafts_, commands_done_);

 private:
  /// Parses and checks an ObjectCommand. Defined in commands.cpp.
  class CommandReader;

  void place_doors();
  void place_props();
  Object door_for(EntranceId id, KindId kind) const;
  std::vector<Floor> floors_of(const Object& object) const;

  void apply_command(const proto::ObjectCommand& command);
  void configure(ObjectId id, std::uint32_t field, Value value);
  ObjectId place(Object object, std::string_view name_suffix = "");
  void remove(ObjectId id);
  /// Asks CITY for the building's walls, places its fittings, and requests its inhabitants.
  void set_up_building(ObjectId id);
  void deliver(const agentlib::Message& message, const agentlib::Recipients& recipients);

  /// Recompiles scripts and rebuilds the repository's index after the store's kinds have changed.
  void refresh_kinds();
  void migrate_object(ObjectId id, const Kind& old_kind);

  void handle_encounter(const agentlib::Encounter& encounter);
  void handle_blocked_person(ObjectId id, PersonId person);
  void apply_outcome(Wiring::Outcome outcome);
  /// Passes changes on to plans, rules and agentlib. Returns a hash of the changed objects, if any.
  std::optional<std::uint64_t> publish_changes();
  void publish(ObjectId id);
  void publish_signal(ObjectId id, std::span<const agentlib::Zone> zones, bool is_shut);
  void publish_shafts();

  ObjectStore store_;
  Wiring wiring_{store_};
  ScriptRunner script_runner_{store_, wiring_};
  Sensors sensors_{store_, script_runner_};
  PendingObjects pending_;
  ObjectRepository repository_{store_, script_runner_, pending_};
  /// The lift shafts that CITY currently has.
  std::vector<city::Shaft> shafts_;
  /// How many of the scenario's commands, which are sorted by time, have been executed.
  std::uint32_t commands_done_ = 0;
  bool shafts_dirty_ = true;
};

}  // namespace throng::smartobjects
