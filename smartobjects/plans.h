#pragma once

#include "agentlib/script/coroutine.h"
#include "smartobjects/inventory.h"

namespace throng::smartobjects {

class Wiring;

using PlanId = Id<struct ObjectPlanTag>;

/// What a plan knows of the person that it has taken over.
struct User {
  PersonId person;
  /// They did not choose the object: it was in their way.
  bool is_passing = false;
  /// Its end waits until they are set down.
  bool is_interrupted = false;
  bool is_behind = false;
  Level floor = ground_level;
  std::optional<Level> to_floor;
  std::optional<Tick> stay;
  /// Their turn: the lower goes first.
  std::uint32_t ticket = 0;
  std::optional<std::uint32_t> slot;
  /// While they are carried: the part, and where they stand on it.
  std::optional<std::pair<std::uint32_t, Vector3>> carrier;
  /// The script's own.
  Value note;

  static auto fields(auto& self) {
    return std::tie(self.person, self.is_passing, self.is_interrupted, self.is_behind, self.floor,
                    self.to_floor, self.stay, self.ticket, self.slot, self.carrier, self.note);
  }
};

/// A call of one of an object's functions that has not ended yet.
struct Plan {
  enum class Role : std::uint8_t { init, routine, callback, behaviour };
  enum class Wait : std::uint8_t { time, task, condition, slot, way_out };

  ObjectId object;
  Role role = Role::callback;
  script::Coroutine coroutine;
  Tick began = 0;
  std::optional<User> user;

  Wait wait = Wait::time;
  /// For a condition, and for a slot.
  Condition until;
  /// When it goes on at the latest, and what it is then told.
  Tick due = never;
  Value answer;

  static auto fields(auto& self) {
    return std::tie(self.object, self.role, self.coroutine, self.began, self.user, self.wait,
                    self.until, self.due, self.answer);
  }
};

/// Runs the objects' scripts. One that waits costs nothing until its time has come or its object
/// has changed.
class Plans {
 public:
  Plans(Inventory& inventory, Wiring& wiring);

  // These are in plans.cpp.

  /// Again after kinds have changed. The plans of those that have must have been stopped.
  void compile_scripts();
  /// Calls `init`, and after that `run` again and again.
  void start(ObjectId id);
  /// Has `run` start over, so that it does not go on from what no longer holds.
  void restart_routine(ObjectId id);
  /// Returns whether the object's script has that function.
  bool call(ObjectId id, const char* function, std::vector<Value> arguments = {});
  bool has_function(ObjectId id, std::string_view function) const;
  /// The first that it offers now to somebody of that physique, or to anybody. Null if none.
  const Behaviour* behaviour_for(ObjectId id, std::optional<agentlib::Physique> physique,
                                 bool is_passing, std::string_view name = "") const;
  void lend(ObjectId id, PersonId person, const Behaviour& behaviour, bool is_passing,
            std::optional<Tick> stay = std::nullopt);
  void note_task(PersonId person, bool is_done);
  void interrupt(PersonId person);
  /// Ends all of an object's, and frees their users.
  void stop(ObjectId id, const char* why);
  /// The same, and it is then out of order.
  void break_down(ObjectId id, const std::string& why);

  void run_those_due();
  /// After an object has changed: wakes those that waited for it, and moves its queue up.
  void review(ObjectId id);
  void carry_riders();

  /// The users that an object's plans have, in order of arrival.
  std::vector<const Plan*> users_of(ObjectId id) const;
  /// How a script is told of somebody.
  Value describe(PersonId person, ObjectId id) const;

  // Slots. These are in queues.cpp.

  void book(ObjectId id, PartyId party, std::uint32_t people);
  /// How many use it, queue for it or are on their way to it.
  std::uint32_t demand_for(ObjectId id) const;

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  /// The engine, as one plan's script sees it. It is in script_calls.cpp.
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
  /// Returns whether it has ended. Throws ScriptError.
  bool take_turn(PlanId id);
  void resume(PlanId id);
  void finish(PlanId id);
  /// Somebody who is inside the object steps out of it first.
  void cut_short(PlanId id);
  /// Returns whether they have to.
  bool show_out(PlanId id);
  void turn_away(PlanId id, const char* why);
  /// Releases all that it holds.
  void end(PlanId id);
  void set_down(PlanId id, std::optional<Level> level);
  Stance stance_of(const Plan& plan) const;

  std::uint32_t take_ticket(ObjectId id, PartyId party);
  void admit(ObjectId id);
  void line_up(ObjectId id);

  Inventory& inventory_;
  Wiring& wiring_;
  std::unique_ptr<script::Sandbox> sandbox_;
  /// None for a kind without a script.
  Table<KindId, script::ScriptId> scripts_;

  std::map<PlanId, Plan> plans_;
  std::map<ObjectId, std::vector<Booking>> bookings_;
  /// For plans and tickets alike.
  std::uint32_t next_number_ = 0;

  // These follow from the plans.
  std::set<std::pair<Tick, PlanId>> agenda_;
  std::map<ObjectId, std::vector<PlanId>> by_object_;
  std::map<PersonId, PlanId> by_user_;
  std::set<PlanId> carrying_;
};

}  // namespace throng::smartobjects
