#pragma once

#include "agentlib/script/coroutine.h"
#include "base/sections.h"
#include "smartobjects/runtime/object_store.h"

namespace throng::smartobjects {

class Wiring;

using ObjectPlanId = Id<struct ObjectPlanTag>;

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

  THRONG_FIELDS(person, is_passing, is_interrupted, is_behind, floor, to_floor, stay, ticket, slot,
                carrier, note);
};

/// An unfinished call of a function in an object's script.
struct ObjectPlan {
  enum class Role : std::uint8_t { init, run_loop, callback, behaviour };
  enum class Wait : std::uint8_t { time, task, condition, slot, walk_out };

  ObjectId object;
  Role role = Role::callback;
  script::Coroutine coroutine;
  Tick started_at = 0;
  std::optional<User> user;

  Wait wait = Wait::time;
  /// The condition for Wait::condition and Wait::slot.
  Condition wait_condition;
  /// The latest tick at which the plan resumes, and the value that its wait then returns.
  Tick due = never;
  Value wait_result;

  THRONG_FIELDS(object, role, coroutine, started_at, user, wait, wait_condition, due, wait_result);
};

/// Runs the objects' scripts. A waiting plan costs nothing until it is due or its object changes.
class ScriptRunner {
 public:
  ScriptRunner(ObjectStore& store, Wiring& wiring);

  /// Call again after kinds have changed, once the changed kinds' plans have been stopped.
  void compile_scripts();
  /// Calls the script's `init`, and then `run` repeatedly.
  void start(ObjectId id);
  /// Restarts `run`, so that it does not continue with outdated settings.
  void restart_run_loop(ObjectId id);
  /// Schedules a callback. Returns false if the object is out of order or has no such function.
  bool call(ObjectId id, const char* function, std::vector<Value> arguments = {});
  bool has_function(ObjectId id, std::string_view function) const;
  /// Returns the first matching behaviour on offer now, or null. An unset physique matches all.
  const Behaviour* behaviour_for(ObjectId id, std::optional<agentlib::Physique> physique,
                                 bool is_passing, std::string_view name = "") const;
  void start_behaviour(ObjectId id, PersonId person, const Behaviour& behaviour, bool is_passing,
                       std::optional<Tick> stay = std::nullopt);
  void on_task_ended(PersonId person, bool is_done);
  void interrupt(PersonId person);
  /// Ends all of an object's plans, and releases their users.
  void stop(ObjectId id, const char* why);
  /// Like stop(), and also marks the object as out of order.
  void stop_with_fault(ObjectId id, const std::string& why);

  void run_due_plans();
  /// Wakes the plans whose condition now holds, and advances the object's queue.
  void on_object_changed(ObjectId id);
  void move_riders();

  /// Returns the object's plans that have a user, in order of arrival.
  std::vector<const ObjectPlan*> users_of(ObjectId id) const;
  /// Returns the `person` table that a script's callbacks receive.
  Value describe(PersonId person, ObjectId id) const;

  // Slots and queues, defined in slots.cpp.

  void book(ObjectId id, PartyId party, std::uint32_t people);
  /// Counts the people who use the object, queue for it, or are on their way to it.
  std::uint32_t demand_for(ObjectId id) const;

  void validate() const;
  void save(StateWriter& state) const;
  void restore(StateReader& state);
  THRONG_FIELDS(plans_, bookings_, next_number_);

 private:
  /// Implements `self` and `user` for one plan's script. Defined in script_api.cpp.
  class ScriptApi;

  struct Booking {
    PartyId party;
    std::uint32_t people = 0;
    std::uint32_t ticket = 0;

    THRONG_FIELDS(party, people, ticket);
  };

  ObjectPlanId add(ObjectId id, ObjectPlan::Role role, const std::string& function,
                   std::vector<Value> arguments);
  void schedule(ObjectPlanId id, Tick due, Value wait_result);
  /// Returns whether the function has returned. Throws ScriptError.
  bool resume_script(ObjectPlanId id);
  void resume(ObjectPlanId id);
  void finish(ObjectPlanId id);
  /// Ends the plan and calls `on_interrupt`. A user inside the footprint first walks out of it.
  void cancel(ObjectPlanId id);
  /// Returns false if the user does not need to walk out.
  bool start_walk_out(ObjectPlanId id);
  void fail_plan(ObjectPlanId id, const char* why);
  /// Releases the plan's user and slot, and deletes the plan.
  void end(ObjectPlanId id);
  void place_rider(ObjectPlanId id, std::optional<Level> level);
  UserFrame user_frame_of(const ObjectPlan& plan) const;

  std::uint32_t take_ticket(ObjectId id, PartyId party);
  void assign_slots(ObjectId id);
  void update_queues(ObjectId id);

  ObjectStore& store_;
  Wiring& wiring_;
  std::unique_ptr<script::Sandbox> sandbox_;
  /// The id is invalid for a kind without a script.
  Table<KindId, script::ScriptId> scripts_;

  std::map<ObjectPlanId, ObjectPlan> plans_;
  std::map<ObjectId, std::vector<Booking>> bookings_;
  /// Numbers both plans and queue tickets.
  std::uint32_t next_number_ = 0;

  // These indexes are not saved: restore() rebuilds them from `plans_`.
  std::set<std::pair<Tick, ObjectPlanId>> due_plans_;
  std::map<ObjectId, std::vector<ObjectPlanId>> by_object_;
  std::map<PersonId, ObjectPlanId> by_user_;
  std::set<ObjectPlanId> carrying_;
};

}  // namespace throng::smartobjects
