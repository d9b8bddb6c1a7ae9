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

/// The objects of a city. They perceive people, take them over and let them through by calls to
/// agentlib alone. They send no messages themselves: what they have to say waits in the outbox.
class Objects {
 public:
  Objects(const proto::RunSpec& run, const city::Atlas& atlas, agentlib::Population& population)
      : inventory_(run, atlas, population), shafts_(atlas.city().shafts) {}
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;

  /// Places what the city shows, and then what the scenario has for the start. Throws InputError,
  /// with the file and line, for what the scenario asks in vain. This is in furnishing.cpp.
  void furnish();

  // Commands. These are in commands.cpp.

  /// Throws InputError if it cannot be followed.
  void check(const proto::ObjectCommand& command) const;
  /// Has later checks count on a command that has passed its own.
  void promise(const proto::ObjectCommand& command);
  /// One that cannot be followed changes nothing, and is reported as failed.
  void carry_out(const proto::ObjectCommand& command);

  // The same for kinds that have been edited. These are in revision.cpp.

  void check(const proto::ReviseKinds& revision) const;
  void carry_out(const proto::ReviseKinds& revision);

  /// The objects' phase of a tick. Returns a hash of those that have changed, if any have.
  std::optional<std::uint64_t> advance();

  Outbox take_outbox() { return std::exchange(inventory_.outbox, {}); }
  agentlib::Usables& usables() { return repository_; }
  const Repository& repository() const { return repository_; }
  const Inventory& inventory() const { return inventory_; }
  const Promises& promises() const { return promises_; }
  const Plans& plans() const { return plans_; }
  const Wiring& wiring() const { return wiring_; }

  /// For CITY.
  proto::Building describe_building(ObjectId id) const;

  void save(ArchiveWriter& archive) const;
  /// After the population has been restored.
  void restore(ArchiveReader& archive);

 private:
  /// Reads and checks a command. It is in commands.cpp.
  class CommandReader;

  void place_doors();
  void place_props();
  Object door_for(EntranceId id, KindId kind) const;
  std::vector<Floor> floors_of(const Object& object) const;

  void obey(const proto::ObjectCommand& command);
  void configure(ObjectId id, std::uint32_t field, Value value);
  ObjectId place(Object object, std::string_view whereabouts = "");
  void remove(ObjectId id);
  /// Has its walls put up, its fittings placed and its inhabitants made.
  void open_building(ObjectId id);
  void deliver(const agentlib::Letter& letter, const agentlib::Audience& audience);

  /// After the inventory has read other files.
  void take_kinds();
  void begin_anew(ObjectId id, const Kind& was);

  void meet(const agentlib::Encounter& encounter);
  void hold_up(ObjectId id, PersonId person);
  void settle(Wiring::Outcome outcome);
  /// Returns a hash of those that had changed, if any had.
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
  /// Those that CITY knows of.
  std::vector<city::Shaft> shafts_;
  /// Of the scenario's own commands, which are in order of time.
  std::uint32_t commands_done_ = 0;
  bool may_shafts_differ_ = true;
};

}  // namespace throng::smartobjects
