#pragma once

#include "smartobjects/repository/building_trade.h"
#include "smartobjects/repository/object_repository.h"
#include "smartobjects/repository/vehicle_objects.h"
#include "smartobjects/system/commands.h"

namespace throng::smartobjects {

/// Simulates a city's objects. They sense, control and block people only through calls to agentlib.
/// This class sends no messages: its output waits in the outbox.
class Objects {
 public:
  Objects(const proto::RunSpec& run, const city::Atlas& atlas, agentlib::PhaseAccess& population);
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;

  /// Places the city's doors and props, then applies the scenario's commands for tick 0. Throws
  /// InputError, with the file and line, for an invalid command.
  void place_initial_objects();

  /// Throws InputError if the command is invalid.
  void check(const proto::ObjectCommand& command) const {
    check_command(store_, command, pending_);
  }
  void check(const proto::ReviseKinds& revision) const { check_revision(store_, revision); }
  /// Lets later checks name the object that a checked command is going to place.
  void add_pending(const proto::ObjectCommand& command);
  /// An invalid command changes nothing, and is reported in a `refused` event.
  void execute(const proto::ObjectCommand& command);
  void execute(const proto::ReviseKinds& revision) { apply_revision(runtime_, revision); }

  /// Runs the objects' phase of a tick. Returns a hash of the changed objects, if there are any.
  std::optional<std::uint64_t> advance();

  Outbox take_outbox() { return std::exchange(store_.outbox, {}); }
  agentlib::ObjectQueries& object_queries() { return queries_; }
  const ObjectRepository& repository() const { return repository_; }
  const ObjectStore& store() const { return store_; }
  const PendingObjects& pending() const { return pending_; }
  const ObjectPlans& plans() const { return script_runner_.plans(); }
  const Wiring& wiring() const { return runtime_.wiring; }

  /// Checks the objects, wires, animations, plans, slots and queues. Call it between ticks.
  void validate() const;
  void save(StateWriter& state) const;
  void restore(StateReader& state);
  THRONG_FIELDS(shafts_, commands_done_);

 private:
  void deliver_messages();
  /// Returns how many objects it has considered or reached, weighted by the work.
  std::size_t deliver(const agentlib::Message& message, const agentlib::Recipients& recipients);
  /// Calls `on_message`, unless the object is being flooded.
  void call_on_message(ObjectId id, std::string_view name, Value value, Value sender = {});
  void handle_encounters();
  void handle_encounter(const agentlib::Encounter& encounter);
  /// The behaviour for a person whom the object holds up, or null.
  const Behaviour* behaviour_on_the_way(ObjectId id, PersonId person) const;
  void handle_blocked_person(ObjectId id, PersonId person);
  void place_copy(Wiring::Copy copy);
  void apply_outcome(Wiring::Outcome outcome);
  /// Passes changes on to plans, rules and agentlib. Returns a hash of the changed objects, if any.
  std::optional<std::uint64_t> publish_changes();
  void publish(ObjectId id);
  void publish_signal(ObjectId id, std::span<const agentlib::Zone> zones, bool is_shut);
  void publish_footprint(ObjectId id);
  void publish_shafts();

  ObjectRuntime runtime_;
  ObjectStore& store_ = runtime_.store;
  ScriptRunner& script_runner_ = runtime_.script_runner;
  PendingObjects pending_;
  ObjectRepository repository_{store_, script_runner_, pending_};
  BuildingTrade trade_{store_};
  VehicleObjects vehicles_{store_, script_runner_};
  agentlib::ObjectQueries queries_{store_, repository_, trade_, vehicles_};
  /// Where the city's own objects stand, as (x, y).
  std::set<std::pair<float, float>> prop_points_;
  /// The lift shafts that CITY currently has.
  std::vector<city::Shaft> shafts_;
  /// How many of the scenario's commands, which are sorted by time, have been executed.
  std::uint32_t commands_done_ = 0;
};

}  // namespace throng::smartobjects
