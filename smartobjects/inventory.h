#pragma once

#include <set>

#include "agentlib/population.h"
#include "smartobjects/layout.h"

namespace throng::proto {
class RunSpec;
}

namespace throng::smartobjects {

/// What the objects have to say, gathered until somebody takes it.
struct Outbox {
  struct Event {
    std::string type;
    std::string who;
    std::string what;
    std::string why;
  };

  struct ProgramCall {
    ObjectId object;
    std::string program;
    /// Unset to kill it.
    std::optional<std::vector<std::string>> arguments;
  };

  std::vector<Event> events;
  std::vector<ProgramCall> programs;
  /// Those that CITY is to put up.
  std::vector<ObjectId> buildings;
  /// All of them, if CITY is to hear of a change.
  std::optional<std::vector<city::Shaft>> shafts;
};

/// The objects and their kinds, which all parts of this service work on.
class Inventory {
 public:
  static constexpr std::size_t most_objects = 250'000;

  Inventory(const proto::RunSpec& spec, const city::Atlas& city_atlas,
            agentlib::Population& people);

  Tick now() const { return population.tick(); }
  Tick time_of_day() const;

  IdRange<ObjectId> ids() const { return objects_.ids(); }
  const Object& operator[](ObjectId id) const { return objects_[id]; }
  const Kind& kind_of(ObjectId id) const { return kinds[objects_[id].kind]; }
  /// Whatever may change an object goes through this, so that the others cost nothing.
  Object& edit(ObjectId id) {
    changed_.insert(id);
    return objects_[id];
  }
  std::set<ObjectId> take_changed() { return std::exchange(changed_, {}); }

  bool is_full() const { return objects_.size() >= most_objects; }
  /// Throws InputError if there are too many. Without a name, it is called after its kind.
  ObjectId add(Object object, std::string_view whereabouts = "");
  void remove(ObjectId id);
  /// To where it will stand once it has stopped moving.
  void relocate(ObjectId id, Vector3 to);

  /// Each throws InputError, with the near match.
  KindId kind_named(std::string_view name) const;
  ObjectId object_named(std::string_view name) const;
  /// None if there is no such object.
  ObjectId find(std::string_view name) const;
  /// None if the entrance has no door.
  ObjectId door_in(EntranceId entrance) const { return doors_[entrance]; }
  /// From west to east.
  const std::set<std::pair<float, ObjectId>>& of_kind(KindId kind) const { return by_kind_[kind]; }

  /// From whatever it shows now. Returns when it ends.
  Tick animate(ObjectId id, Channel channel, Vector3 to, Tick ticks, Ease ease = Ease::both);
  /// Has a command go to that share of its actions. Returns how long that takes.
  Tick command(ObjectId id, std::uint32_t command, float to, Level floor = Channel::every_floor);
  void say(ObjectId id, const std::string& text, Tick ticks);

  void report(std::string_view type, std::string who, std::string_view what,
              std::string_view why = "");

  void count_use(ObjectId id, PersonId person);
  /// `why` starts with a file's path.
  void put_out_of_order(ObjectId id, const std::string& why);

  /// Of all kinds.
  const proto::RunSpec& files() const { return revision_ ? *revision_ : run; }
  /// Reads the kinds from these instead. Their objects must then be made to fit.
  void take_files(proto::RunSpec files);

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

  const proto::RunSpec& run;
  const city::Atlas& atlas;
  agentlib::Population& population;
  Table<KindId, Kind> kinds;
  Outbox outbox;
  /// Changes with what objects there are, their settings and their wires.
  std::uint64_t layout_version = 0;

 private:
  void file(ObjectId id);
  void read_kinds();

  std::shared_ptr<const proto::RunSpec> revision_;

  Table<ObjectId, Object> objects_;
  /// How many have been called after each word.
  std::map<std::string, std::uint32_t> named_after_;
  std::set<ObjectId> changed_;

  /// By folded name, with and without what follows in brackets.
  std::map<std::string, std::set<ObjectId>> by_name_;
  Table<KindId, std::set<std::pair<float, ObjectId>>> by_kind_;
  Table<EntranceId, ObjectId> doors_;
};

}  // namespace throng::smartobjects
