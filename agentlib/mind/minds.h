#pragma once

#include "agentlib/command_buffer.h"
#include "agentlib/mind/library/library.h"
#include "agentlib/mind/resource_allocation.h"
#include "base/log_event.h"
#include "base/sections.h"

namespace throng::mind {

/// An event that is in progress.
struct ActiveEvent {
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

  THRONG_FIELDS(attribute, aspect, number, is_relative);
};

/// The parts of the simulation that minds read and act on.
struct MindContext {
  const city::Atlas& atlas;
  const agentlib::PopulationView& population;
  agentlib::CommandBuffer& commands;
  agentlib::Mailboxes& mailboxes;
  const agentlib::ObjectDirectory& objects;
  const agentlib::UsableObjects& usable_objects;
  agentlib::ObjectTrade& object_trade;
  Locomotion& locomotion;
  Seed seed = 0;
  /// The time of day at tick 0.
  Tick start = 0;
};

/// What all minds that run one script share.
using ScriptAllowances = std::map<script::ScriptId, script::Allowances>;

/// All people's minds. They think on the lead rank, in order of id, and only when due. So a
/// sleeping or waiting mind costs nothing, and neither does a person without a mind.
class Minds {
 public:
  Minds(const MindContext& context, std::span<const SourceFile> files)
      : context_(context), library_(files) {}
  Minds(const Minds&) = delete;
  Minds& operator=(const Minds&) = delete;

  /// Gives the person a new mind, unless they have a fault-free one of that blueprint. An unset
  /// blueprint removes the mind. The person keeps their social role, own schedule and inventory.
  /// Returns whether a new mind was created.
  bool assign(PersonId person, BlueprintId id);

  // These do nothing for a person who has no mind, or whose mind lacks the attribute.

  void set_social_role(PersonId person, SocialRole social_role);
  void set_schedule(PersonId person, const agentlib::Schedule& schedule);
  /// Reverts to the blueprint's schedule.
  void drop_schedule(PersonId person) { assign_schedule(person, {}); }
  void set_think_every(PersonId person, Tick ticks);
  void adjust(PersonId person, const Adjustment& adjustment);
  /// Sets the attributes with that mood to their worst value if `holds`, or else to their optimum.
  void set_mood(PersonId person, std::string_view mood, bool holds);
  /// Makes the mind think as soon as possible.
  void wake(PersonId person);
  /// Reports that the person's errand has ended. `place` is where it ended, and may be unset.
  void finish_errand(PersonId person, bool has_succeeded, PlaceId place);

  /// Moves all minds over to the parts in these files, which must include every blueprint in use.
  /// Returns the previous library.
  Library reload(std::vector<SourceFile> files);
  std::set<BlueprintId> blueprints_in_use() const;

  /// Frees the minds of people who have left, and the schedules that nobody follows any more.
  void forget(std::span<const PersonId> people);

  /// The minds' phase of a tick.
  void advance(std::span<const ActiveEvent> active_events);
  std::vector<LogEvent> take_events() { return std::exchange(events_, {}); }

  const Library& library() const { return library_; }
  bool empty() const { return minds_.size() == 0; }
  const agentlib::Schedule& schedule_of(const Mind& mind) const {
    return mind.schedule ? schedules_[mind.schedule] : blueprint_of(mind).schedule;
  }
  /// Returns null if the person has no mind.
  const Mind* find(PersonId person) const { return minds_.find(person); }
  const Blueprint& blueprint_of(const Mind& mind) const {
    return library_.blueprints()[mind.blueprint];
  }
  /// Whether the person's mind has a generator for that event.
  bool senses(PersonId person, const std::string& event) const;
  agentlib::ScheduleEvaluator schedule_evaluator_of(PersonId person) const;
  /// Returns nothing if the city has no such place. Sets either `place` or `what` in the errand.
  std::optional<Errand> errand_for(const Mind& mind, const agentlib::Appointment& appointment,
                                   std::uint32_t place_draw) const;
  /// The personal place where the schedule has the person now, or no id if it has them elsewhere.
  PlaceId scheduled_place(PersonId person) const;
  /// The person's current appointment, as in `07:45 work`, or empty if there is none.
  std::string appointment_of(PersonId person) const;
  /// The thought of the loudest acting demon that has one, or else of the strongest urge.
  std::string_view thought_of(const Mind& mind) const;
  /// The number of turns since this process started.
  std::uint64_t turn_count() const { return turn_count_; }

  void validate() const;
  void save(StateWriter& state) const;
  void restore(StateReader& state);
  THRONG_FIELDS(reloaded_files_, schedules_, retained_, script_allowances_);

 private:
  /// The state that a person keeps when their mind is replaced or removed.
  struct RetainedState {
    SocialRole social_role;
    agentlib::Inventory inventory;
    ScheduleId schedule;

    THRONG_FIELDS(social_role, inventory, schedule);
  };

  Mind* edit(PersonId person) { return minds_.find(person); }
  Mind create_mind(PersonId person, BlueprintId id) const;
  void assign_schedule(PersonId person, ScheduleId schedule);
  void wake_at(PersonId person, Mind& mind, Tick tick);
  void rebuild_wake_queue();
  void deliver_messages();
  std::vector<PersonId> take_due();
  void fetch_for(std::span<const PersonId> due) const;

  MindContext context_;
  /// It is declared before the minds, because it must outlive their coroutines.
  Library library_;

  /// The library's files after a reload. It is empty while the run's original files are in use.
  std::vector<SourceFile> reloaded_files_;
  SparseTable<PersonId, Mind> minds_;
  /// Holds entries only for people whose mind has been removed.
  std::map<PersonId, RetainedState> retained_;
  /// Each distinct schedule is stored once, however many people follow it.
  Table<ScheduleId, agentlib::Schedule> schedules_;

  ScriptAllowances script_allowances_;

  /// Who is due at each tick. It is derived from the minds, and may contain stale entries.
  std::map<Tick, std::vector<PersonId>> wake_queue_;
  std::size_t wake_queue_size_ = 0;
  std::vector<LogEvent> events_;
  std::uint64_t turn_count_ = 0;
};

}  // namespace throng::mind
