#pragma once

#include "smartobjects/repository.h"
#include "smartobjects/sensors.h"
#include "smartobjects/wiring.h"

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
      : inventory_(run, atlas, population), shafts_(atlas.city().shafts) {}
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;

  /// Places the city's doors and props, then applies the scenario's commands for tick 0. Throws
  /// InputError, with the file and line, for an invalid command. Defined in initial_objects.cpp.
  void furnish();

  // Commands, defined in commands.cpp.

  /// Throws InputError if the command is invalid.
  void check(const proto::ObjectCommand& command) const;
  /// Lets later checks name the object that a checked command is going to place.
  void promise(const proto::ObjectCommand& command);
  /// An invalid command changes nothing, and is reported in a `refused` event.
  void carry_out(const proto::ObjectCommand& command);

  // The same two steps for edited kinds, defined in kind_revision.cpp.

  void check(const proto::ReviseKinds& revision) const;
  void carry_out(const proto::ReviseKinds& revision);

  /// Runs the objects' phase of a tick. Returns a hash of the changed objects, if there are any.
  std::optional<std::uint64_t> advance();

  Outbox take_outbox() { return std::exchange(inventory_.outbox, {}); }
  agentlib::Usables& usables() { return repository_; }
  const Repository& repository() const { return repository_; }
  const Inventory& inventory() const { return inventory_; }
  const Promises& promises() const { return promises_; }
  const Plans& plans() const { return plans_; }
  const Wiring& wiring() const { return wiring_; }

  /// Returns the message that makes CITY add the building.
  proto::Building describe_building(ObjectId id) const;

  void save(ArchiveWriter& archive) const;
  /// The population must be restored first.
  void restore(ArchiveReader& archive);

 private:
  /// Parses and checks an ObjectCommand. Defined in commands.cpp.
  class CommandReader;

  void place_doors();
  void place_props();
  Object door_for(EntranceId id, KindId kind) const;
  std::vector<Floor> floors_of(const Object& object) const;

  void obey(const proto::ObjectCommand& command);
  void configure(ObjectId id, std::uint32_t field, Value value);
  ObjectId place(Object object, std::string_view whereabouts = "");
  void remove(ObjectId id);
  /// Asks CITY for the building's walls, places its fittings, and requests its inhabitants.
  void open_building(ObjectId id);
  void deliver(const agentlib::Letter& letter, const agentlib::Audience& audience);

  /// Recompiles scripts and rebuilds the repository's index after the store's kinds have changed.
  void take_kinds();
  void begin_anew(ObjectId id, const Kind& was);

  void meet(const agentlib::Encounter& encounter);
  void hold_up(ObjectId id, PersonId person);
  void settle(Wiring::Outcome outcome);
  /// Passes changes on to plans, rules and agentlib. Returns a hash of the changed objects, if any.
  std::optional<std::uint64_t> publish_changes();
  void publish(ObjectId id);
  void publish_signal(ObjectId id, std::span<const agentlib::Zone> zones, bool is_shut);
  void publish_shafts();

  Inventory inventory_;
  Wiring wiring_{inventory_};
  Plans plans_{inventory_, wiring_};
  Sensors sensors_{inventory_, plans_};
  Promises promises_;
  Repository repository_{inventory_, plans_, promises_};
  /// The lift shafts that CITY currently has.
  std::vector<city::Shaft> shafts_;
  /// How many of the scenario's commands, which are sorted by time, have been executed.
  std::uint32_t commands_done_ = 0;
  bool may_shafts_differ_ = true;
};

}  // namespace throng::smartobjects
