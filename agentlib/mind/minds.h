#pragma once

#include "agentlib/mind/library/library.h"
#include "agentlib/mind/resources.h"
#include "agentlib/population.h"

namespace throng::mind {

/// An event that is on.
struct Happening {
  /// Folded.
  std::string name;
  /// Unset for everywhere.
  std::optional<Vec2> centre;
  float radius = infinity;
};

/// A change to an attribute from outside.
struct Adjustment {
  /// As in proto::Adjustment.
  enum class Aspect : std::uint8_t { value, optimum, tolerance, weight };

  /// A position among the library's attributes.
  Index attribute = 0;
  Aspect aspect = Aspect::value;
  float number = 0;
  bool is_relative = false;

  static auto fields(auto& self) {
    return std::tie(self.attribute, self.aspect, self.number, self.is_relative);
  }
};

/// What minds live among.
struct World {
  const city::Atlas& atlas;
  agentlib::Population& population;
  agentlib::Usables& usables;
  Legs& legs;
  Seed seed = 0;
  /// The time of day at tick 0.
  Tick start = 0;
};

/// The minds of those who have one. They think on the lead rank, in order of id, and only when they
/// are due: so one that sleeps or waits costs nothing, and neither does somebody without one.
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

  /// A new one, unless they have that blueprint already and it works. With no blueprint, it takes
  /// theirs away. They keep their station, a schedule of their own and what they carry. Returns
  /// whether they got a new one.
  bool give(PersonId person, BlueprintId id);

  // Each of these does nothing to somebody who has no mind, or no such attribute.

  void set_station(PersonId person, Station station);
  void set_schedule(PersonId person, const agentlib::Schedule& schedule);
  /// Has them keep to their blueprint's.
  void drop_schedule(PersonId person);
  void set_think_every(PersonId person, Tick ticks);
  void adjust(PersonId person, const Adjustment& adjustment);
  /// Takes the attributes that have that mood to their worst, or to their optimum.
  void feel(PersonId person, std::string_view mood, bool holds);
  /// Has them think as soon as they can.
  void nudge(PersonId person);
  /// Their errand has ended: at that place, if at any.
  void note_outcome(PersonId person, bool has_succeeded, PlaceId place);

  // These two are in revision.cpp.

  /// Has all minds go on with the parts in those files, which must have every blueprint that is in
  /// use. Returns the library that they had.
  Library revise(std::vector<SourceFile> files);
  std::set<BlueprintId> blueprints_in_use() const;

  /// The minds' phase of a tick.
  void advance(std::span<const Happening> happenings);
  std::vector<Event> take_events() { return std::exchange(events_, {}); }

  const Library& library() const { return library_; }
  bool empty() const { return minds_.size() == 0; }
  /// Null if they have none.
  const Mind* find(PersonId person) const {
    return minds_.contains(person) ? &minds_[person] : nullptr;
  }
  const Blueprint& blueprint_of(const Mind& mind) const {
    return library_.blueprints()[mind.blueprint];
  }
  /// Whether their mind has a generator for that event.
  bool senses(PersonId person, const std::string& event) const;
  /// The place of their own where their schedule has them now; none if it has them elsewhere.
  PlaceId place_due(PersonId person) const;
  /// The one that holds for them, as in `07:45 work`; empty if none does.
  std::string appointment_of(PersonId person) const;
  /// That of the loudest demon that acts and has one, or else of the strongest urge.
  std::string_view thought_of(const Mind& mind) const;
  /// Since this process started.
  std::uint64_t thoughts() const { return thoughts_; }

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  /// One mind's turn.
  friend class Thinking;

  /// What outlasts a mind.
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
  /// Returns how many it was meant for.
  std::size_t deliver(const agentlib::Letter& letter, const agentlib::Audience& audience);
  std::vector<PersonId> take_those_due();
  void fetch_for(std::span<const PersonId> due) const;
  agentlib::Diary diary_of(PersonId person, const Mind& mind) const;
  /// None if the city has no such place. It sets either the errand's place or its words.
  std::optional<Errand> errand_for(const Mind& mind, const agentlib::Appointment& appointment,
                                   std::uint32_t lot) const;

  World world_;
  /// It outlives the coroutines.
  Library library_;

  /// The library's files, unless they are the run's own.
  std::vector<SourceFile> revision_;
  SparseTable<PersonId, Mind> minds_;
  /// Of those whose mind has been taken away.
  std::map<PersonId, Belongings> belongings_;
  /// Each only once, however many keep to it.
  Table<ScheduleId, agentlib::Schedule> schedules_;

  /// It follows from the minds, and may also list those who are no longer due then.
  std::map<Tick, std::vector<PersonId>> agenda_;
  std::vector<Event> events_;
  std::uint64_t thoughts_ = 0;
};

}  // namespace throng::mind
