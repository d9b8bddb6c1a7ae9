#include "smartobjects/runtime/script_runner.h"

#include "agentlib/shards/agent_directory.h"
#include "smartobjects/kinds/script_names.h"

namespace throng::smartobjects {
namespace {

/// Gives the object's free slots to the users who wait, in order of ticket.
void assign_slots(ObjectId id, ObjectPlans& plans, ObjectStore& store) {
  const Object& object = store[id];
  const Kind& kind = store.kind_of(id);
  std::set<std::uint32_t> taken;
  // A person who has booked but not arrived has no plan, and is listed with an invalid id.
  std::multimap<std::uint32_t, ObjectPlanId> by_ticket;
  for (const ObjectPlanId each : plans.of_object(id)) {
    const ObjectPlan& plan = plans[each];
    if (plan.user && plan.user->slot) taken.insert(*plan.user->slot);
    if (plan.wait == Wait::slot && plan.wait_condition.holds(object.values))
      by_ticket.emplace(plan.user->ticket, each);
  }
  if (kind.slots->are_reserved && !by_ticket.empty()) {
    for (const ObjectPlans::Booking& booking : plans.bookings_of(id)) {
      for (std::uint32_t person = 0; person < booking.people; ++person) {
        by_ticket.emplace(booking.ticket, ObjectPlanId());
      }
    }
  }
  std::uint32_t slot = 0;
  for (const auto& [ticket, each] : by_ticket) {
    if (taken.size() >= slot_count(object, kind)) return;
    while (!taken.insert(slot).second) {
      ++slot;
    }
    if (!each) continue;
    ObjectPlan& plan = plans[each];
    plan.user->slot = slot;
    plan.wait = Wait::time;
    plans.schedule(each, store.now() + 1, slot + 1);
  }
}

}  // namespace

using agentlib::Presence;

void ScriptRunner::compile_scripts() {
  // The old sandbox must outlive its Lua threads, which bind_plans() releases below.
  const auto old = std::exchange(sandbox_, std::make_unique<script::Sandbox>(script_methods()));
  scripts_ = {};
  for (const Kind& kind : store_.kinds) {
    scripts_.add(kind.script_file.empty() ? script::ScriptId()
                                          : sandbox_->compile(kind.script_file, kind.script_text));
  }
  bind_plans();
}

void ScriptRunner::bind_plans() {
  plans_.rebind(*sandbox_, scripts_);
}

bool ScriptRunner::has_function(ObjectId id, std::string_view function) const {
  const script::ScriptId script = scripts_[store_[id].kind];
  return script && sandbox_->functions_of(script).contains(function);
}

ObjectPlanId ScriptRunner::add(ObjectId id, ObjectPlan::Role role, const std::string& function,
                               std::vector<Value> arguments) {
  std::vector<std::string> handles{"self"};
  if (role == ObjectPlan::Role::behaviour) handles.emplace_back("user");
  return plans_.add(
      id, role, {scripts_[store_[id].kind], function, std::move(handles), std::move(arguments)});
}

void ScriptRunner::start(ObjectId id) {
  if (has_function(id, "init")) {
    add(id, ObjectPlan::Role::init, "init");
  } else if (has_function(id, "run")) {
    add(id, ObjectPlan::Role::run_loop, "run");
  }
}

void ScriptRunner::restart_run_loop(ObjectId id) {
  for (const ObjectPlanId plan : plans_.of_object(id)) {
    if (plans_[plan].role != ObjectPlan::Role::run_loop) continue;
    plans_.end(plan);
    add(id, ObjectPlan::Role::run_loop, "run");
    return;
  }
}

void ScriptRunner::call(ObjectId id, const char* function, std::vector<Value> arguments) {
  constexpr std::size_t max_waiting_calls = 20'000;
  if (!store_[id].is_working() || !has_function(id, function)) return;
  if (plans_.of_object(id).size() >= max_waiting_calls) {
    stop_with_fault(id, fmt::format("{}: {} calls of its functions are waiting, which is the most",
                                    store_.kind_of(id).script_file, max_waiting_calls));
  } else {
    add(id, ObjectPlan::Role::callback, function, std::move(arguments));
  }
}

void ScriptRunner::start_behaviour(ObjectId id, PersonId person, const Behaviour& behaviour,
                                   bool is_passing, std::optional<Tick> stay) {
  plans_.add_user(add(id, ObjectPlan::Role::behaviour, behaviour.name), person, is_passing, stay);
}

void ScriptRunner::on_task_ended(PersonId person, bool is_done) {
  const ObjectPlanId id = plans_.of_user(person);
  if (!id) return;
  if (plans_[id].wait == Wait::task) plans_.schedule(id, store_.now(), is_done);
  if (plans_[id].wait == Wait::walk_out) cancel(id);
}

void ScriptRunner::interrupt(PersonId person) {
  const ObjectPlanId id = plans_.of_user(person);
  if (!id) return;
  ObjectPlan& plan = plans_[id];
  plan.user->is_interrupted = true;
  if ((!plan.user->carrier && plan.wait != Wait::walk_out) ||
      store_.population.people()[person].presence == Presence::gone)
    cancel(id);
}

bool ScriptRunner::start_walk_out(ObjectPlanId id) {
  constexpr float margin = 0.6F;
  ObjectPlan& plan = plans_[id];
  const std::vector<Extent>& footprint = store_.kind_of(plan.object).footprint;
  const agentlib::PopulationView& population = store_.population;
  const PersonId person = plan.user->person;
  if (footprint.empty() || plan.wait == Wait::walk_out || plan.user->carrier ||
      population.people()[person].presence != Presence::outdoors)
    return false;
  const Values& values = store_[plan.object].values;
  const UserFrame frame = plans_.user_frame_of(plan);
  const Vec2 local = frame.to_local(population.start_position_of(person).point);
  const auto around = std::ranges::find_if(footprint, [&](const Extent& extent) {
    const Vec2 half = extent.size.evaluate(values).xy() / 2;
    return Box{-half, half}.contains(local - extent.at.evaluate(values).xy());
  });
  if (around == footprint.end()) return false;
  const Vec2 size = around->size.evaluate(values).xy();
  // Everyone leaves in the same direction, so that nobody stops in front of another.
  const Vec2 outside = frame.to_city({local.x + size.x + margin, local.y, 0}).xy();
  store_.commands.add(person, agentlib::SetStep{{.spot = outside, .is_awaited = true}});
  plan.wait = Wait::walk_out;
  plans_.schedule(id, never, {});
  return true;
}

void ScriptRunner::cancel(ObjectPlanId id) {
  if (start_walk_out(id)) return;
  const ObjectPlan& plan = plans_[id];
  const ObjectId object = plan.object;
  Value user = store_.describe(plan.user->person, object);
  user.set("level", plan.user->floor);
  user.set("note", plan.user->note);
  plans_.end(id);
  call(object, "on_interrupt", {std::move(user)});
}

void ScriptRunner::stop_with_fault(ObjectId id, const std::string& why) {
  store_.put_out_of_order(id, why);
  plans_.stop(id, "it is out of order");
}

void ScriptRunner::run_due_plans() {
  while (const ObjectPlanId id = plans_.first_due()) {
    resume(id);
  }
}

void ScriptRunner::resume(ObjectPlanId id) {
  const ObjectPlan& plan = plans_[id];
  const ObjectId object = plan.object;
  try {
    if (resume_script(id, plans_, store_, wiring_, *sandbox_)) return finish(id);
    if (plan.user && plan.user->is_interrupted && !plan.user->carrier) cancel(id);
  } catch (const script::ScriptError& error) {
    // An object that blocks the way goes out of order, or it would hold people up for ever.
    if (!plan.user || plan.user->is_passing) return stop_with_fault(object, error.what());
    store_.report("error", store_[object].name, agentlib::name_of(plan.user->person), error.what());
    cancel(id);
  }
}

void ScriptRunner::finish(ObjectPlanId id) {
  const ObjectPlan& plan = plans_[id];
  const ObjectId object = plan.object;
  // The door of an entrance counts a use when the person passes through, not here.
  if (plan.user && !(plan.user->is_passing && store_[object].entrance))
    store_.count_use(object, plan.user->person);
  const bool restarts_run = plan.role <= ObjectPlan::Role::run_loop && has_function(object, "run");
  const bool took_no_time =
      plan.role == ObjectPlan::Role::run_loop && plan.started_at == store_.now();
  plans_.end(id);
  if (!restarts_run) return;
  const ObjectPlanId next = add(object, ObjectPlan::Role::run_loop, "run");
  if (took_no_time) plans_.schedule(next, ++plans_[next].started_at, {});
}

void ScriptRunner::on_object_changed(ObjectId id) {
  for (const ObjectPlanId each : plans_.of_object(id)) {
    ObjectPlan& plan = plans_[each];
    if (plan.wait != Wait::condition || !plan.wait_condition.holds(store_[id].values)) continue;
    plan.wait = Wait::time;
    plans_.schedule(each, store_.now() + 1, true);
  }
  if (!store_.kind_of(id).slots) return;
  if (slot_count(store_[id], store_.kind_of(id)) == 0) {
    for (const ObjectPlanId each : std::vector(plans_.of_object(id))) {
      if (plans_[each].wait == Wait::slot && !plans_[each].user->is_passing)
        plans_.fail(each, "it has no slots left");
    }
  }
  assign_slots(id, plans_, store_);
  queues_.update(id, plans_, store_);
}

}  // namespace throng::smartobjects
