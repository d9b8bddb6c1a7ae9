#include "smartobjects/runtime/script_runner.h"

#include "smartobjects/kinds/script_names.h"

namespace throng::smartobjects {
namespace {

constexpr Section object_plans_section{"object plans"};

}  // namespace

using agentlib::Presence;

ScriptRunner::ScriptRunner(ObjectStore& store, Wiring& wiring) : store_(store), wiring_(wiring) {
  compile_scripts();
}

void ScriptRunner::compile_scripts() {
  // The old sandbox must outlive its Lua threads, which move_to() releases below.
  const auto previous =
      std::exchange(sandbox_, std::make_unique<script::Sandbox>(script_methods()));
  scripts_ = {};
  for (const Kind& kind : store_.kinds) {
    scripts_.add(kind.script_file.empty() ? script::ScriptId()
                                          : sandbox_->compile(kind.script_file, kind.script_text));
  }
  for (auto& [id, plan] : plans_) {
    plan.coroutine.rebind(scripts_[store_[plan.object].kind]);
  }
}

bool ScriptRunner::has_function(ObjectId id, std::string_view function) const {
  const script::ScriptId script = scripts_[store_[id].kind];
  return script && sandbox_->functions_of(script).contains(function);
}

ObjectPlanId ScriptRunner::add(ObjectId id, ObjectPlan::Role role, const std::string& function,
                               std::vector<Value> arguments) {
  std::vector<std::string> handles{"self"};
  if (role == ObjectPlan::Role::behaviour) handles.emplace_back("user");
  const ObjectPlanId plan{next_number_++};
  plans_[plan] = {id,
                  role,
                  {scripts_[store_[id].kind], function, std::move(handles), std::move(arguments)},
                  store_.now()};
  by_object_[id].push_back(plan);
  schedule(plan, store_.now(), {});
  return plan;
}

void ScriptRunner::start(ObjectId id) {
  if (has_function(id, "init")) {
    add(id, ObjectPlan::Role::init, "init", {});
  } else if (has_function(id, "run")) {
    add(id, ObjectPlan::Role::run_loop, "run", {});
  }
}

void ScriptRunner::restart_run_loop(ObjectId id) {
  const std::vector<ObjectPlanId>& all = by_object_[id];
  const auto run_loop = std::ranges::find(all, ObjectPlan::Role::run_loop,
                                          [&](ObjectPlanId plan) { return plans_.at(plan).role; });
  if (run_loop == all.end()) return;
  end(*run_loop);
  add(id, ObjectPlan::Role::run_loop, "run", {});
}

bool ScriptRunner::call(ObjectId id, const char* function, std::vector<Value> arguments) {
  constexpr std::size_t max_waiting_calls = 20'000;
  if (!store_[id].is_working() || !has_function(id, function)) return false;
  if (by_object_[id].size() >= max_waiting_calls) {
    stop_with_fault(id, fmt::format("{}: {} calls of its functions are waiting, which is the most",
                                    store_.kind_of(id).script_file, max_waiting_calls));
  } else {
    add(id, ObjectPlan::Role::callback, function, std::move(arguments));
  }
  return true;
}

const Behaviour* ScriptRunner::behaviour_for(ObjectId id,
                                             std::optional<agentlib::Physique> physique,
                                             bool is_passing, std::string_view name) const {
  if (!store_[id].is_working()) return nullptr;
  for (const Behaviour& behaviour : store_.kind_of(id).behaviours) {
    const bool suits = !physique || behaviour.allowed_physiques.empty() ||
                       std::ranges::count(behaviour.allowed_physiques, *physique) > 0;
    if (suits && behaviour.is_on_the_way == is_passing && behaviour.when.holds(store_[id].values) &&
        (name.empty() || fold(name) == fold(behaviour.name)))
      return &behaviour;
  }
  return nullptr;
}

void ScriptRunner::start_behaviour(ObjectId id, PersonId person, const Behaviour& behaviour,
                                   bool is_passing, std::optional<Tick> stay) {
  agentlib::Population& population = store_.population;
  const Object& object = store_.edit(id);
  const Position at = population.start_position_of(person);

  const ObjectPlanId plan = add(id, ObjectPlan::Role::behaviour, behaviour.name, {});
  plans_[plan].user = {
      .person = person,
      .is_passing = is_passing,
      .is_behind = is_behind(object, store_.kind_of(id), at.point),
      .floor = at.level,
      .to_floor = is_passing ? population.level_after_link(person) : std::nullopt,
      .stay = stay,
      .ticket = take_ticket(id, is_passing ? PartyId() : population.people()[person].party)};
  by_user_[person] = plan;
  population.begin_task(person, id);
}

void ScriptRunner::schedule(ObjectPlanId id, Tick due, Value wait_result) {
  ObjectPlan& plan = plans_.at(id);
  due_plans_.erase({plan.due, id});
  plan.due = due;
  plan.wait_result = std::move(wait_result);
  if (due != never) due_plans_.emplace(due, id);
}

void ScriptRunner::on_task_ended(PersonId person, bool is_done) {
  const auto found = by_user_.find(person);
  if (found == by_user_.end()) return;
  const ObjectPlan::Wait wait = plans_.at(found->second).wait;
  if (wait == ObjectPlan::Wait::task) schedule(found->second, store_.now(), is_done);
  if (wait == ObjectPlan::Wait::walk_out) cancel(found->second);
}

void ScriptRunner::interrupt(PersonId person) {
  const auto found = by_user_.find(person);
  if (found == by_user_.end()) return;
  ObjectPlan& plan = plans_.at(found->second);
  plan.user->is_interrupted = true;
  if ((!plan.user->carrier && plan.wait != ObjectPlan::Wait::walk_out) ||
      store_.population.people()[person].presence == Presence::gone)
    cancel(found->second);
}

bool ScriptRunner::start_walk_out(ObjectPlanId id) {
  constexpr float margin = 0.6F;
  ObjectPlan& plan = plans_.at(id);
  const std::optional<Extent>& footprint = store_.kind_of(plan.object).footprint;
  agentlib::Population& population = store_.population;
  const PersonId person = plan.user->person;
  if (!footprint || plan.wait == ObjectPlan::Wait::walk_out || plan.user->carrier ||
      population.people()[person].presence != Presence::outdoors)
    return false;
  const Values& values = store_[plan.object].values;
  const UserFrame frame = user_frame_of(plan);
  const Vec2 local = frame.to_local(population.start_position_of(person).point);
  const Vec2 size = footprint->size.evaluate(values).xy();
  if (!Box{-size / 2, size / 2}.contains(local - footprint->at.evaluate(values).xy())) return false;
  // Everyone leaves in the same direction, so that nobody stops in front of another.
  population.set_step(person, {.spot = frame.to_city({local.x + size.x + margin, local.y, 0}).xy(),
                               .is_awaited = true});
  plan.wait = ObjectPlan::Wait::walk_out;
  schedule(id, never, {});
  return true;
}

void ScriptRunner::cancel(ObjectPlanId id) {
  if (start_walk_out(id)) return;
  const ObjectPlan& plan = plans_.at(id);
  const ObjectId object = plan.object;
  Value user = describe(plan.user->person, object);
  user.set("level", plan.user->floor);
  user.set("note", plan.user->note);
  end(id);
  call(object, "on_interrupt", {std::move(user)});
}

void ScriptRunner::fail_plan(ObjectPlanId id, const char* why) {
  const ObjectPlan& plan = plans_.at(id);
  if (plan.user && !plan.user->is_passing)
    store_.report("failed", agentlib::name_of(plan.user->person), store_[plan.object].name, why);
  end(id);
}

void ScriptRunner::stop(ObjectId id, const char* why) {
  for (const ObjectPlanId plan : std::vector(by_object_[id])) {
    fail_plan(plan, why);
  }
  bookings_.erase(id);
}

void ScriptRunner::stop_with_fault(ObjectId id, const std::string& why) {
  store_.put_out_of_order(id, why);
  stop(id, "it is out of order");
}

void ScriptRunner::run_due_plans() {
  while (!due_plans_.empty() && due_plans_.begin()->first <= store_.now()) {
    resume(due_plans_.begin()->second);
  }
}

void ScriptRunner::resume(ObjectPlanId id) {
  const ObjectPlan& plan = plans_.at(id);
  const ObjectId object = plan.object;
  try {
    if (resume_script(id)) return finish(id);
    if (plan.user && plan.user->is_interrupted && !plan.user->carrier) cancel(id);
  } catch (const script::ScriptError& error) {
    // An object that blocks the way goes out of order, or it would hold people up for ever.
    if (!plan.user || plan.user->is_passing) return stop_with_fault(object, error.what());
    store_.report("error", store_[object].name, agentlib::name_of(plan.user->person), error.what());
    cancel(id);
  }
}

void ScriptRunner::finish(ObjectPlanId id) {
  const ObjectPlan& plan = plans_.at(id);
  const ObjectId object = plan.object;
  // The door of an entrance counts a use when the person passes through, not here.
  if (plan.user && !(plan.user->is_passing && store_[object].entrance))
    store_.count_use(object, plan.user->person);
  const bool restarts_run = plan.role <= ObjectPlan::Role::run_loop && has_function(object, "run");
  const bool took_no_time =
      plan.role == ObjectPlan::Role::run_loop && plan.started_at == store_.now();
  end(id);
  if (!restarts_run) return;
  const ObjectPlanId next = add(object, ObjectPlan::Role::run_loop, "run", {});
  if (took_no_time) schedule(next, ++plans_.at(next).started_at, {});
}

void ScriptRunner::end(ObjectPlanId id) {
  const ObjectPlan& plan = plans_.at(id);
  if (plan.user) {
    if (plan.user->carrier) place_rider(id, std::nullopt);
    store_.population.end_task(plan.user->person);
    by_user_.erase(plan.user->person);
    store_.edit(plan.object);
  }
  due_plans_.erase({plan.due, id});
  std::erase(by_object_[plan.object], id);
  plans_.erase(id);
}

UserFrame ScriptRunner::user_frame_of(const ObjectPlan& plan) const {
  const Object& object = store_[plan.object];
  const auto floor = std::ranges::find(object.floors, plan.user->floor, &Floor::level);
  return {object, floor == object.floors.end() ? Floor() : *floor, plan.user->is_behind};
}

void ScriptRunner::on_object_changed(ObjectId id) {
  const auto found = by_object_.find(id);
  if (found == by_object_.end()) return;
  for (const ObjectPlanId each : found->second) {
    ObjectPlan& plan = plans_.at(each);
    if (plan.wait != ObjectPlan::Wait::condition || !plan.wait_condition.holds(store_[id].values))
      continue;
    plan.wait = ObjectPlan::Wait::time;
    schedule(each, store_.now() + 1, true);
  }
  if (!store_.kind_of(id).slots) return;
  if (slot_count(store_[id], store_.kind_of(id)) == 0) {
    for (const ObjectPlanId each : std::vector(found->second)) {
      if (plans_.at(each).wait == ObjectPlan::Wait::slot && !plans_.at(each).user->is_passing)
        fail_plan(each, "it has no slots left");
    }
  }
  assign_slots(id);
  update_queues(id);
}

void ScriptRunner::move_riders() {
  const Tick next = store_.now() + 1;
  for (const ObjectPlanId id : carrying_) {
    const ObjectPlan& plan = plans_.at(id);
    const Object& object = store_[plan.object];
    const auto [part, offset] = *plan.user->carrier;
    const Vector3 to = transform_of(object, next)(
        transform_of_part(object, store_.kind_of(plan.object), part, {}, next)(offset));
    store_.population.carry(plan.user->person,
                            {Box::around({}, max_coordinate).nearest_to(to.xy()), plan.user->floor},
                            to.z);
  }
}

// Puts the rider on `level`, or else on the walkable level that is nearest in height. If no level
// is walkable there, the rider is put where the object was placed.
void ScriptRunner::place_rider(ObjectPlanId id, std::optional<Level> level) {
  ObjectPlan& plan = plans_.at(id);
  User& user = *plan.user;
  user.carrier.reset();
  carrying_.erase(id);
  agentlib::Population& population = store_.population;
  if (population.people()[user.person].presence != Presence::outdoors) return;
  const city::Atlas& atlas = store_.atlas;
  const agentlib::Body body = *population.people().body_of(user.person);
  Position to{store_[plan.object].home.xy(), store_[plan.object].position.level};
  float best_drop = infinity;
  for (const auto& [candidate, geometry] : atlas.city().levels) {
    const Position there{body.position, candidate};
    const float drop = candidate == level ? -1 : std::abs(atlas.height_at(there) - body.z);
    if (drop < best_drop && atlas.city().is_walkable(there))
      std::tie(best_drop, to) = std::pair{drop, there};
  }
  user.floor = to.level;
  population.carry(user.person, to, atlas.height_at(to));
  population.set_step(user.person, {.spot = to.point});
}

std::vector<const ObjectPlan*> ScriptRunner::users_of(ObjectId id) const {
  std::vector<const ObjectPlan*> users;
  const auto found = by_object_.find(id);
  if (found == by_object_.end()) return users;
  for (const ObjectPlanId each : found->second) {
    if (const ObjectPlan& plan = plans_.at(each); plan.user) users.push_back(&plan);
  }
  return users;
}

Value ScriptRunner::describe(PersonId person, ObjectId id) const {
  const agentlib::Population& population = store_.population;
  const Vec2 local =
      UserFrame(store_[id], {}, false).to_local(population.start_position_of(person).point);
  const auto physique = static_cast<std::size_t>(population.people()[person].body_traits.physique);
  Value description = Value::table();
  description.set("id", person.value);
  description.set("physique", agentlib::physiques.at(physique).name);
  description.set("x", local.x);
  description.set("y", local.y);
  return description;
}

void ScriptRunner::validate() const {
  using Wait = ObjectPlan::Wait;
  std::set<std::pair<ObjectId, std::uint32_t>> taken_slots;
  for (const auto& [id, plan] : plans_) {
    const Kind& kind = store_.kind_of(plan.object);
    THRONG_ASSERT(id.value < next_number_ && store_[plan.object].is_working());
    THRONG_ASSERT(plan.due == never || due_plans_.contains({plan.due, id}));
    for (const auto& [field, values] : plan.wait_condition.tests) {
      THRONG_ASSERT(field < kind.fields.size());
    }
    THRONG_ASSERT(plan.user.has_value() == (plan.role == ObjectPlan::Role::behaviour));
    THRONG_ASSERT(plan.user || plan.wait == Wait::time || plan.wait == Wait::condition);
    if (!plan.user) continue;
    const User& user = *plan.user;
    THRONG_ASSERT(store_.population.people().contains(user.person));
    THRONG_ASSERT(user.carrier.has_value() == carrying_.contains(id));
    THRONG_ASSERT(!user.carrier || user.carrier->first < kind.parts.size());
    THRONG_ASSERT(plan.wait != Wait::slot || (kind.slots && !user.slot));
    THRONG_ASSERT(!user.slot ||
                  (kind.slots && taken_slots.emplace(plan.object, *user.slot).second));
  }
}

void ScriptRunner::save(StateWriter& state) const {
  state.write(object_plans_section, *this);
}

void ScriptRunner::restore(StateReader& state) {
  state.read(object_plans_section, *this);
  for (const auto& [id, plan] : plans_) {
    if (plan.due != never) due_plans_.emplace(plan.due, id);
    by_object_[plan.object].push_back(id);
    if (plan.user) by_user_[plan.user->person] = id;
    if (plan.user && plan.user->carrier) carrying_.insert(id);
  }
}

}  // namespace throng::smartobjects
