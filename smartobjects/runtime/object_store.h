#pragma once

#include <set>

#include "agentlib/command_buffer.h"
#include "agentlib/interaction/object_queries.h"
#include "base/log_event.h"
#include "base/sections.h"
#include "base/sparse_table.h"
#include "smartobjects/runtime/object_geometry.h"

namespace throng::proto {
class RunSpec;
}

namespace throng::smartobjects {

/// The objects' output, which the service collects and sends on after each tick.
struct Outbox {
  struct ProgramCall {
    ObjectId object;
    std::string program;
    /// Unset to kill the program rather than start it.
    std::optional<std::vector<std::string>> arguments;
  };

  std::vector<LogEvent> events;
  std::vector<ProgramCall> programs;
  /// New buildings that CITY has to add to the city.
  std::vector<ObjectId> buildings;
  /// The footprints that have changed.
  std::vector<city::Footprint> footprints;
  /// The complete list of lift shafts. It is set only when that list has changed.
  std::optional<std::vector<city::Shaft>> shafts;
};

/// Holds the objects and their kinds, indexed by name, kind and entrance.
class ObjectStore final : public agentlib::ObjectDirectory {
 public:
  static constexpr std::size_t max_objects = 250'000;

  ObjectStore(const proto::RunSpec& spec, const city::Atlas& city_atlas,
              agentlib::PhaseAccess& people);

  Tick now() const { return population.tick(); }
  Tick time_of_day() const;

  /// These two include the removed objects that have not been freed yet.
  std::vector<ObjectId> ids() const { return objects_.ids(); }
  bool contains(ObjectId id) const override { return objects_.contains(id); }
  bool is_present(ObjectId id) const { return contains(id) && !objects_[id].is_removed; }
  bool is_working(ObjectId id) const { return contains(id) && objects_[id].is_working(); }
  /// How many ids have been handed out. None is ever reused.
  std::uint32_t id_count() const { return objects_.id_count(); }
  const Object& operator[](ObjectId id) const { return objects_[id]; }
  const Kind& kind_of(ObjectId id) const { return kinds[objects_[id].kind]; }
  /// These three also take the id of an object that has been freed.
  const std::string& name_of(ObjectId id) const override;
  const std::string& kind_name_of(ObjectId id) const override;
  Value value_of(ObjectId id, std::string_view field) const override;
  bool has_behaviours(ObjectId id) const override { return !kind_of(id).behaviours.empty(); }
  Position position_of(ObjectId id) const override { return objects_[id].position; }
  /// All changes must go through edit(), so that a tick can skip the objects that are unchanged.
  Object& edit(ObjectId id) {
    changed_.insert(id);
    return objects_[id];
  }
  std::set<ObjectId> take_changed() { return std::exchange(changed_, {}); }

  /// What the object's scripts and rules may use in this tick.
  script::Account account_of(ObjectId id);
  /// Whether the object's script can take another message. If so, that message has been counted.
  bool try_admit_message(ObjectId id);

  bool has_room_for(std::size_t count) const {
    return objects_.size() - removed_.size() + count <= max_objects;
  }
  /// These two throw InputError. The second also counts the copy against its kind's limits.
  void require_room_for(std::size_t count) const;
  void admit_copy(Object& copy);
  /// Throws InputError if the store is full. An empty or duplicate name gets a number.
  ObjectId add(Object object, std::string_view name_suffix = "");
  void remove(ObjectId id);
  /// The removed objects that have not been freed yet.
  const std::set<ObjectId>& removed() const { return removed_; }
  /// Frees removed objects, and the wires that lead to them.
  void erase(const std::set<ObjectId>& freed);
  /// Sets the position at which the object will stand once its animation has ended.
  void relocate(ObjectId id, Vector3 to);

  /// These two throw InputError for an unknown name, and suggest a near match.
  KindId kind_named(std::string_view name) const;
  ObjectId object_named(std::string_view name) const;
  ObjectId find(std::string_view name) const override;
  /// Returns an invalid id if the entrance has no door.
  ObjectId door_in(EntranceId entrance) const { return doors_[entrance]; }
  /// Returns the kind's objects as (x, id), sorted from west to east.
  const std::set<std::pair<float, ObjectId>>& of_kind(KindId kind) const { return by_kind_[kind]; }
  /// Returns the kinds that have `word` as their name, a synonym or an offer.
  std::vector<KindId> kinds_for(std::string_view word) const;
  std::vector<ObjectId> within(const std::string& what, Position at, float metres) const override;
  /// Returns the first matching behaviour on offer now, or null. An unset physique matches all.
  const Behaviour* behaviour_for(ObjectId id, std::optional<agentlib::Physique> physique,
                                 bool is_passing, std::string_view name = "") const;
  /// Returns the `person` table that a script's callbacks receive.
  Value describe(PersonId person, ObjectId id) const;
  /// Whether the object's position lies in a closure of the city's overlay.
  bool is_closed(ObjectId id) const;
  bool is_inside(PersonId person, ObjectId building) const;
  /// Counts the building's inhabitants who are inside it now.
  std::size_t count_staff(ObjectId building) const;

  /// Animates a channel from its current value. Returns the tick at which the animation ends.
  Tick animate(ObjectId id, Channel channel, Vector3 to, Tick ticks, Ease ease = Ease::both);
  /// Animates a command to the fraction `to` of its actions. Returns the duration.
  Tick command(ObjectId id, std::uint32_t command, float to, Level floor = Channel::every_floor);
  void say(ObjectId id, const std::string& text, Tick ticks);

  void report(std::string_view type, std::string who, std::string_view what,
              std::string_view why = "");
  /// Logs that a message to the object was lost, unless the object has logged its allowance.
  void report_dropped(ObjectId id, const Value& message, std::string_view why);
  void count_use(ObjectId id, PersonId person);
  /// `why` must start with a file's path.
  void put_out_of_order(ObjectId id, const std::string& why);

  /// The files that define all kinds, including any revision.
  const proto::RunSpec& files() const { return revision_ ? *revision_ : run; }
  /// Reloads the kinds from `files`. The caller must then migrate the objects of changed kinds.
  void reload_kinds(proto::RunSpec files);

  void validate() const;
  void save(StateWriter& state) const;
  void restore(StateReader& state);
  THRONG_FIELDS(objects_, name_counters_, shared_by_kind_);

  const proto::RunSpec& run;
  const city::Atlas& atlas;
  const agentlib::PopulationView& population;
  agentlib::CommandBuffer& commands;
  agentlib::Mailboxes& mailboxes;
  Table<KindId, Kind> kinds;
  Outbox outbox;
  /// Incremented when an object is added or removed, or a setting, a wire or a kind changes.
  std::uint64_t layout_version = 0;

 private:
  struct SharedByKind {
    script::Allowances allowances;
    script::TokenBucket copies;

    THRONG_FIELDS(allowances, copies);
  };

  void add_to_indexes(ObjectId id);
  void read_kinds();

  std::shared_ptr<const proto::RunSpec> revision_;

  SparseTable<ObjectId, Object> objects_;
  std::map<KindId, SharedByKind> shared_by_kind_;
  /// The last number used after each word in generated names, such as 3 for `door 3`.
  std::map<std::string, std::uint32_t> name_counters_;
  std::set<ObjectId> changed_;

  std::set<ObjectId> removed_;
  /// The sum of `copy_size`.
  std::map<KindId, std::size_t> size_of_copies_;
  /// Keyed by folded name, both with and without the suffix in brackets.
  std::map<std::string, std::set<ObjectId>> by_name_;
  Table<KindId, std::set<std::pair<float, ObjectId>>> by_kind_;
  Table<EntranceId, ObjectId> doors_;
  /// Keyed by each folded name, synonym and offer.
  std::map<std::string, std::vector<KindId>> kinds_by_word_;
};

}  // namespace throng::smartobjects
