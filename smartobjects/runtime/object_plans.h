#pragma once

#include "agentlib/script/coroutine.h"
#include "smartobjects/runtime/object_store.h"

namespace throng::smartobjects {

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

using Wait = ObjectPlan::Wait;

/// The unfinished plans of all objects, their users, and the parties that are on their way to them.
class ObjectPlans {
 public:
  struct Booking {
    PartyId party;
    std::uint32_t people = 0;
    std::uint32_t ticket = 0;

    THRONG_FIELDS(party, people, ticket);
  };

  explicit ObjectPlans(ObjectStore& store) : store_(store) {}

  ObjectPlan& operator[](ObjectPlanId id) { return plans_.at(id); }
  const std::vector<ObjectPlanId>& of_object(ObjectId id) const;
  /// Returns the object's plans that have a user, in order of arrival.
  std::vector<const ObjectPlan*> users_of(ObjectId id) const;
  /// These two return an invalid id if there is no such plan.
  ObjectPlanId of_user(PersonId person) const;
  ObjectPlanId first_due() const;

  /// The new plan is due at once.
  ObjectPlanId add(ObjectId id, ObjectPlan::Role role, script::Coroutine coroutine);
  /// Gives the plan control of a person, and the person a place in the queue.
  void add_user(ObjectPlanId id, PersonId person, bool is_passing, std::optional<Tick> stay);
  void schedule(ObjectPlanId id, Tick due, Value wait_result);
  /// Releases the plan's user and slot, and deletes the plan.
  void end(ObjectPlanId id);
  /// Like end(), and reports the failure if the user had chosen the object.
  void fail(ObjectPlanId id, const char* why);
  /// Fails all of an object's plans, and empties its bookings.
  void stop(ObjectId id, const char* why);
  /// Call this after a restore, and whenever the scripts have been compiled again.
  void rebind(script::Sandbox& sandbox, const Table<KindId, script::ScriptId>& scripts);

  UserFrame user_frame_of(const ObjectPlan& plan) const;
  /// Has a part of the object carry the plan's user, until set_down().
  void pick_up(ObjectPlanId id, std::uint32_t part);
  void set_down(ObjectPlanId id, std::optional<Level> level);
  void move_riders();

  void book(ObjectId id, PartyId party, std::uint32_t people);
  /// A party's booking lasts until it cancels it, even when nobody is expected any more.
  std::span<const Booking> bookings_of(ObjectId id) const;
  /// Counts the people who use the object, queue for it, or are on their way to it.
  std::uint32_t demand_for(ObjectId id) const;

  void validate() const;
  /// Call this after the fields have been restored.
  void build_indexes();
  THRONG_FIELDS(plans_, bookings_, next_number_);

 private:
  std::uint32_t take_ticket(ObjectId id, PartyId party);

  ObjectStore& store_;
  std::map<ObjectPlanId, ObjectPlan> plans_;
  std::map<ObjectId, std::vector<Booking>> bookings_;
  /// Numbers both plans and queue tickets.
  std::uint32_t next_number_ = 0;

  // These are derived from `plans_`.
  std::set<std::pair<Tick, ObjectPlanId>> due_plans_;
  std::map<ObjectId, std::vector<ObjectPlanId>> by_object_;
  std::map<PersonId, ObjectPlanId> by_user_;
  std::set<ObjectPlanId> carrying_;
};

}  // namespace throng::smartobjects
