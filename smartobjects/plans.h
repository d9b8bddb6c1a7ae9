#pragma once

#include "agentlib/script/coroutine.h"
#include "smartobjects/inventory.h"

namespace throng::smartobjects {

class Wiring;

using PlanId = Id<struct ObjectPlanTag>;

/// The person whom a behaviour controls.
struct User {
  PersonId person;
  /// The person did not choose the object, but found it in the way.
  bool is_passing = false;
  /// The plan has been interrupted, but ends only once the person is no longer carried.
  bool is_interrupted = false;
  bool is_behind = false;
  Level floor = ground_level;
  std::optional<Level> to_floor;
  std::optional<Tick> stay;
  /// The person's place in the queue: the lowest ticket goes first.
  std::uint32_t ticket = 0;
  std::optional<std::uint32_t> slot;
  /// Set while the person is carried: the part's index, and the person's position in its axes.
  std::optional<std::pair<std::uint32_t, Vector3>> carrier;
  /// The value of `user.note`, which only the script sets.
  Value note;

  static auto fields(auto& self) {
    return std::tie(self.person, self.is_passing, self.is_interrupted, self.is_behind, self.floor,
                    self.to_floor, self.stay, self.ticket, self.slot, self.carrier, self.note);
  }
};

/// An unfinished call of a function in an object's script.
struct Plan {
  enum class Role : std::uint8_t { init, routine, callback, behaviour };
  enum class Wait : std::uint8_t { time, task, condition, slot, way_out };

  ObjectId object;
  Role role = Role::callback;
  script::Coroutine coroutine;
  Tick began = 0;
  std::optional<User> user;

  Wait wait = Wait::time;
  /// The condition for Wait::condition and Wait::slot.
  Condition until;
  /// The latest tick at which the plan resumes, and the value that its wait then returns.
  Tick due = never;
  Value answer;

  static auto fields(auto& self) {
    return std::tie(self.object, self.role, self.coroutine, self.began, self.user, self.wait,
                    self.until, self.due, self.answer);
  }
};

/// Runs the objects' scripts. A waiting plan costs nothing until it is due or its object changes.
class Plans {
 public:
  Plans(Inventory& inventory, Wiring& wiring);


  /// Call again after kinds have changed, once the changed kinds' plans have been stopped.
  void compile_scripts();
  /// Calls the script's `init`, and then `run` repeatedly.
  void start(ObjectId id);
  /// Restarts `run`, so that it does not continue with outdated settings.
  void restart_routine(ObjectId id);
  /// Schedules a callback. Returns false if the object is out of order or has no such function.
  bool call(ObjectId id, const char* function, std::vector<Value> arguments = {});
  bool has_function(ObjectId id, std::string_view function) const;
  /// Returns the first matching behaviour on offer now, or null. An unset physique matches all.
  const Behaviour* behaviour_for(ObjectId id, std::optional<agentlib::Physique> physique,
                                 bool is_passing, std::string_view name = "") const;
  void lend(ObjectId id, PersonId person, const Behaviour& behaviour, bool is_passing,
            std::optional<Tick> stay = std::nullopt);
  void note_task(PersonId person, bool is_done);
  void interrupt(PersonId person);
  /// Ends all of an object's plans, and releases their users.
  void stop(ObjectId id, const char* why);
  /// Like stop(), and also marks the object as out of order.
  void break_down(ObjectId id, const std::string& why);

  void run_those_due();
  /// Wakes the plans whose condition now holds, and advances the object's queue.
  void review(ObjectId id);
  void carry_riders();

  /// Returns the object's plans that have a user, in order of arrival.
  std::vector<const Plan*> users_of(ObjectId id) const;
  /// Returns the `person` table that a script's callbacks receive.
  Value describe(PersonId person, ObjectId id) const;

  // Slots and queues, defined in slots.cpp.

  void book(ObjectId id, PartyId party, std::uint32_t people);
  /// Counts the people who use the object, queue for it, or are on their way to it.
  std::uint32_t demand_for(ObjectId id) const;

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  /// Implements `self` and `user` for one plan's script. Defined in script_api.cpp.
  class Calls;

  struct Booking {
    PartyId party;
    std::uint32_t people = 0;
    std::uint32_t ticket = 0;

    static auto fields(auto& self) { return std::tie(self.party, self.people, self.ticket); }
  };

  static auto fields(auto& self) {
    return std::tie(self.plans_, self.bookings_, self.next_number_);
  }

  PlanId add(ObjectId id, Plan::Role role, const std::string& function,
             std::vector<Value> arguments);
  void schedule(PlanId id, Tick due, Value answer);
  /// Returns whether the function has returned. Throws ScriptError.
  bool take_turn(PlanId id);
  void resume(PlanId id);
  void finish(PlanId id);
  /// Ends the plan and calls `on_interrupt`. A user inside the footprint first walks out of it.
  void cut_short(PlanId id);
  /// Returns false if the user does not need to walk out.
  bool show_out(PlanId id);
  void turn_away(PlanId id, const char* why);
  /// Releases the plan's user and slot, and deletes the plan.
  void end(PlanId id);
  void set_down(PlanId id, std::optional<Level> level);
  Stance stance_of(const Plan& plan) const;

  std::uint32_t take_ticket(ObjectId id, PartyId party);
  void admit(ObjectId id);
  void line_up(ObjectId id);

  Inventory& inventory_;
  Wiring& wiring_;
  std::unique_ptr<script::Sandbox> sandbox_;
  /// The id is invalid for a kind without a script.
  Table<KindId, script::ScriptId> scripts_;

  std::map<PlanId, Plan> plans_;
  std::map<ObjectId, std::vector<Booking>> bookings_;
  /// Numbers both plans and queue tickets.
  std::uint32_t next_number_ = 0;

  // These indexes are not saved: restore() rebuilds them from `plans_`.
  std::set<std::pair<Tick, PlanId>> agenda_;
  std::map<ObjectId, std::vector<PlanId>> by_object_;
  std::map<PersonId, PlanId> by_user_;
  std::set<PlanId> carrying_;
};

}  // namespace throng::smartobjects
