#pragma once

#include "smartobjects/runtime/object_plans.h"
#include "smartobjects/runtime/queues.h"
#include "smartobjects/runtime/wiring.h"

namespace throng::smartobjects {

/// Runs the objects' scripts. A waiting plan costs nothing until it is due or its object changes.
class ScriptRunner {
 public:
  ScriptRunner(ObjectStore& store, Wiring& wiring) : store_(store), wiring_(wiring) {
    compile_scripts();
  }

  ObjectPlans& plans() { return plans_; }
  const ObjectPlans& plans() const { return plans_; }

  /// Call again after kinds have changed, once the changed kinds' plans have been stopped.
  void compile_scripts();
  /// Call once the plans have been restored.
  void bind_plans();
  /// Calls the script's `init`, and then `run` repeatedly.
  void start(ObjectId id);
  /// Restarts `run`, so that it does not continue with outdated settings.
  void restart_run_loop(ObjectId id);
  /// Schedules a callback, unless the object is out of order or has no such function.
  void call(ObjectId id, const char* function, std::vector<Value> arguments = {});
  bool has_function(ObjectId id, std::string_view function) const;
  void start_behaviour(ObjectId id, PersonId person, const Behaviour& behaviour, bool is_passing,
                       std::optional<Tick> stay = std::nullopt);
  void on_task_ended(PersonId person, bool is_done);
  void interrupt(PersonId person);
  /// Marks the object as out of order, and fails all its plans.
  void stop_with_fault(ObjectId id, const std::string& why);

  void run_due_plans();
  /// Wakes the plans whose condition now holds, and advances the object's queue.
  void on_object_changed(ObjectId id);

 private:
  ObjectPlanId add(ObjectId id, ObjectPlan::Role role, const std::string& function,
                   std::vector<Value> arguments = {});
  void resume(ObjectPlanId id);
  void finish(ObjectPlanId id);
  /// Ends the plan and calls `on_interrupt`. A user inside the footprint first walks out of it.
  void cancel(ObjectPlanId id);
  /// Returns false if the user does not need to walk out.
  bool start_walk_out(ObjectPlanId id);

  ObjectStore& store_;
  Wiring& wiring_;
  /// It is declared before the plans, because it must outlive their coroutines.
  std::unique_ptr<script::Sandbox> sandbox_;
  /// The id is invalid for a kind without a script.
  Table<KindId, script::ScriptId> scripts_;
  ObjectPlans plans_{store_};
  Queues queues_;
};

/// Runs a plan until it waits. Returns whether its function has returned. Throws ScriptError.
bool resume_script(ObjectPlanId id, ObjectPlans& plans, ObjectStore& store, Wiring& wiring,
                   script::Sandbox& sandbox);

}  // namespace throng::smartobjects
