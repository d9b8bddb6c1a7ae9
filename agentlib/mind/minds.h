#pragma once

#include "agentlib/mind/library/library.h"
#include "agentlib/mind/resources.h"
#include "agentlib/population.h"

namespace throng::mind {

/// An event that is in progress.
struct Happening {
  /// The name is folded.
  std::string name;
  /// Unset if the event is everywhere.
  std::optional<Vec2> centre;
  float radius = infinity;
};

/// A change to an attribute from outside.
struct Adjustment {
  /// This must match proto::Adjustment.
  enum class Aspect : std::uint8_t { value, optimum, tolerance, weight };

  /// An index into the library's attributes.
  Index attribute = 0;
  Aspect aspect = Aspect::value;
  float number = 0;
  bool is_relative = false;

  static auto fields(auto& self) {
    return std::tie(self.attribute, self.aspect, self.number, self.is_relative);
  }
};

/// The parts of the simulation that minds read and act on.
struct World {
  const city::Atlas& atlas;
  agentlib::Population& population;
  agentlib::Usables& usables;
  Legs& legs;
  Seed seed = 0;
  /// The time of day at tick 0.
  Tick start = 0;
};

/// All people's minds. They think on the lead rank, in order of id, and only when due. So a
/// sleeping or waiting mind costs nothing, and neither does a person without a mind.
class Minds {
 public:
  struct Event {
    std::string type;
    std::string who;
    std::string what;
    std::string why;
  };

  Minds(const World& world, std::span<const SourceFile> files) : world_(world), library_(files) {}
  Minds(const Minds&) = delete;
  Minds& operator=(const Minds&) = delete;

  /// Gives the person a new mind, unless they have a fault-free one of that blueprint. An unset
  /// blueprint removes the mind. The person keeps their social role, own schedule and inventory.
  /// Returns whether a new mind was created.
  bool give(PersonId person, BlueprintId id);

  // These do nothing for a person who has no mind, or whose mind lacks the attribute.

  void set_station(PersonId person, Station station);
  void set_schedule(PersonId person, const agentlib::Schedule& schedule);
  /// Reverts to the blueprint's schedule.
  void drop_schedule(PersonId person);
  void set_think_every(PersonId person, Tick ticks);
  void adjust(PersonId person, const Adjustment& adjustment);
  /// Sets the attributes with that mood to their worst value if `holds`, or else to their optimum.
  void feel(PersonId person, std::string_view mood, bool holds);
  /// Makes the mind think as soon as possible.
  void nudge(PersonId person);
  /// Reports that the person's errand has ended. `place` is where it ended, and may be unset.
  void note_outcome(PersonId person, bool has_succeeded, PlaceId place);

  // These two are defined in minds_reload.cpp.

  /// Moves all minds over to the parts in these files, which must include every blueprint in use.
  /// Returns the previous library.
  Library revise(std::vector<SourceFile> files);
  std::set<BlueprintId> blueprints_in_use() const;

  /// The minds' phase of a tick.
  void advance(std::span<const Happening> happenings);
  std::vector<Event> take_events() { return std::exchange(events_, {}); }

  const Library& library() const { return library_; }
  bool empty() const { return minds_.size() == 0; }
  /// Returns null if the person has no mind.
  const Mind* find(PersonId person) const {
    return minds_.contains(person) ? &minds_[person] : nullptr;
  }
  const Blueprint& blueprint_of(const Mind& mind) const {
    return library_.blueprints()[mind.blueprint];
  }
  /// Whether the person's mind has a generator for that event.
  bool senses(PersonId person, const std::string& event) const;
  /// The personal place where the schedule has the person now, or no id if it has them elsewhere.
  PlaceId place_due(PersonId person) const;
  /// The person's current appointment, as in `07:45 work`, or empty if there is none.
  std::string appointment_of(PersonId person) const;
  /// The thought of the loudest acting demon that has one, or else of the strongest urge.
  std::string_view thought_of(const Mind& mind) const;
  /// The number of turns since this process started.
  std::uint64_t thoughts() const { return thoughts_; }

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  friend class Thinking;

  /// The state that a person keeps when their mind is replaced or removed.
  struct Belongings {
    Station station;
    agentlib::Purse purse;
    ScheduleId schedule;

    static auto fields(auto& self) { return std::tie(self.station, self.purse, self.schedule); }
  };

  Mind* edit(PersonId person) { return minds_.contains(person) ? &minds_[person] : nullptr; }
  Mind newborn(PersonId person, BlueprintId id) const;
  void keep_to(PersonId person, ScheduleId schedule);
  void wake_at(PersonId person, Mind& mind, Tick tick);
  void deliver_the_post();
  /// Returns the number of people that the message was addressed to.
  std::size_t deliver(const agentlib::Letter& letter, const agentlib::Audience& audience);
  std::vector<PersonId> take_those_due();
  void fetch_for(std::span<const PersonId> due) const;
  agentlib::Diary diary_of(PersonId person, const Mind& mind) const;
  /// Returns nothing if the city has no such place. Sets either `place` or `what` in the errand.
  std::optional<Errand> errand_for(const Mind& mind, const agentlib::Appointment& appointment,
                                   std::uint32_t lot) const;

  World world_;
  /// It is declared before the minds, because it must outlive their coroutines.
  Library library_;

  /// The library's files after a reload. It is empty while the run's original files are in use.
  std::vector<SourceFile> revision_;
  SparseTable<PersonId, Mind> minds_;
  /// Holds entries only for people whose mind has been removed.
  std::map<PersonId, Belongings> belongings_;
  /// Each distinct schedule is stored once, however many people follow it.
  Table<ScheduleId, agentlib::Schedule> schedules_;

  /// Who is due at each tick. It is derived from the minds, and may contain stale entries.
  std::map<Tick, std::vector<PersonId>> agenda_;
  std::vector<Event> events_;
  std::uint64_t thoughts_ = 0;
};

}  // namespace throng::mind
