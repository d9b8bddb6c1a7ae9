#include "smartobjects/plans.h"

#include "smartobjects/kinds/script_names.h"

namespace throng::smartobjects {

using agentlib::Presence;

Plans::Plans(Inventory& inventory, Wiring& wiring) : inventory_(inventory), wiring_(wiring) {
  compile_scripts();
}

void Plans::compile_scripts() {
  // The old sandbox must outlive its Lua threads, which move_to() releases below.
  const auto former = std::exchange(sandbox_, std::make_unique<script::Sandbox>(script_methods()));
  scripts_ = {};
  for (const Kind& kind : inventory_.kinds) {
    scripts_.add(kind.script_file.empty() ? script::ScriptId()
                                          : sandbox_->compile(kind.script_file, kind.script_text));
  }
  for (auto& [id, plan] : plans_) {
    plan.coroutine.move_to(scripts_[inventory_[plan.object].kind]);
  }
}

bool Plans::has_function(ObjectId id, std::string_view function) const {
  const script::ScriptId script = scripts_[inventory_[id].kind];
  return script && sandbox_->functions_of(script).contains(function);
}

PlanId Plans::add(ObjectId id, Plan::Role role, const std::string& function,
                  std::vector<Value> arguments) {
  std::vector<std::string> handles{"self"};
  if (role == Plan::Role::behaviour) handles.emplace_back("user");
  const PlanId plan{next_number_++};
  plans_[plan] = {
      id,
      role,
      {scripts_[inventory_[id].kind], function, std::move(handles), std::move(arguments)},
      inventory_.now()};
  by_object_[id].push_back(plan);
  schedule(plan, inventory_.now(), {});
  return plan;
}

void Plans::start(ObjectId id) {
  if (has_function(id, "init")) {
    add(id, Plan::Role::init, "init", {});
  } else if (has_function(id, "run")) {
    add(id, Plan::Role::routine, "run", {});
  }
}

void Plans::restart_routine(ObjectId id) {
  const std::vector<PlanId>& all = by_object_[id];
  const auto routine = std::ranges::find(all, Plan::Role::routine,
                                         [&](PlanId plan) { return plans_.at(plan).role; });
  if (routine == all.end()) return;
  end(*routine);
  add(id, Plan::Role::routine, "run", {});
}

bool Plans::call(ObjectId id, const char* function, std::vector<Value> arguments) {
  constexpr std::size_t most_at_once = 20'000;
  if (!inventory_[id].works() || !has_function(id, function)) return false;
  if (by_object_[id].size() >= most_at_once) {
    break_down(id, fmt::format("{}: {} calls of its functions are waiting, which is the most",
                               inventory_.kind_of(id).script_file, most_at_once));
  } else {
    add(id, Plan::Role::callback, function, std::move(arguments));
  }
  return true;
}

const Behaviour* Plans::behaviour_for(ObjectId id, std::optional<agentlib::Physique> physique,
                                      bool is_passing, std::string_view name) const {
  if (!inventory_[id].works()) return nullptr;
  for (const Behaviour& behaviour : inventory_.kind_of(id).behaviours) {
    const bool suits = !physique || behaviour.is_for.empty() ||
                       std::ranges::count(behaviour.is_for, *physique) > 0;
    if (suits && behaviour.is_on_the_way == is_passing &&
        behaviour.when.holds(inventory_[id].values) &&
        (name.empty() || fold(name) == fold(behaviour.name)))
      return &behaviour;
  }
  return nullptr;
}

void Plans::lend(ObjectId id, PersonId person, const Behaviour& behaviour, bool is_passing,
                 std::optional<Tick> stay) {
  agentlib::Population& population = inventory_.population;
  const Object& object = inventory_.edit(id);
  const Position at = population.departure_of(person);

  const PlanId plan = add(id, Plan::Role::behaviour, behaviour.name, {});
  plans_[plan].user = {
      .person = person,
      .is_passing = is_passing,
      .is_behind = is_behind(object, inventory_.kind_of(id), at.point),
      .floor = at.level,
      .to_floor = is_passing ? population.level_wanted_by(person) : std::nullopt,
      .stay = stay,
      .ticket = take_ticket(id, is_passing ? PartyId() : population.people()[person].party)};
  by_user_[person] = plan;
  population.lend(person, id);
}

void Plans::schedule(PlanId id, Tick due, Value answer) {
  Plan& plan = plans_.at(id);
  agenda_.erase({plan.due, id});
  plan.due = due;
  plan.answer = std::move(answer);
  if (due != never) agenda_.emplace(due, id);
}

void Plans::note_task(PersonId person, bool is_done) {
  const auto found = by_user_.find(person);
  if (found == by_user_.end()) return;
  const Plan::Wait wait = plans_.at(found->second).wait;
  if (wait == Plan::Wait::task) schedule(found->second, inventory_.now(), is_done);
  if (wait == Plan::Wait::way_out) cut_short(found->second);
}

void Plans::interrupt(PersonId person) {
  const auto found = by_user_.find(person);
  if (found == by_user_.end()) return;
  Plan& plan = plans_.at(found->second);
  plan.user->is_interrupted = true;
  if ((!plan.user->carrier && plan.wait != Plan::Wait::way_out) ||
      inventory_.population.people()[person].presence == Presence::gone)
    cut_short(found->second);
}

bool Plans::show_out(PlanId id) {
  constexpr float a_step = 0.6F;
  Plan& plan = plans_.at(id);
  const std::optional<Extent>& footprint = inventory_.kind_of(plan.object).footprint;
  agentlib::Population& population = inventory_.population;
  const PersonId person = plan.user->person;
  if (!footprint || plan.wait == Plan::Wait::way_out || plan.user->carrier ||
      population.people()[person].presence != Presence::outdoors)
    return false;
  const Values& values = inventory_[plan.object].values;
  const Stance stance = stance_of(plan);
  const Vec2 own = stance.to_own(population.departure_of(person).point);
  const Vec2 size = footprint->size.of(values).plan();
  if (!Box{-size / 2, size / 2}.contains(own - footprint->at.of(values).plan())) return false;
  // Everyone leaves in the same direction, so that nobody stops in front of another.
  population.set_step(person, {.spot = stance.to_city({own.x + size.x + a_step, own.y, 0}).plan(),
                               .is_awaited = true});
  plan.wait = Plan::Wait::way_out;
  schedule(id, never, {});
  return true;
}

void Plans::cut_short(PlanId id) {
  if (show_out(id)) return;
  const Plan& plan = plans_.at(id);
  const ObjectId object = plan.object;
  Value user = describe(plan.user->person, object);
  user.set("level", plan.user->floor);
  user.set("note", plan.user->note);
  end(id);
  call(object, "on_interrupt", {std::move(user)});
}

void Plans::turn_away(PlanId id, const char* why) {
  const Plan& plan = plans_.at(id);
  if (plan.user && !plan.user->is_passing)
    inventory_.report("failed", agentlib::name_of(plan.user->person), inventory_[plan.object].name,
                      why);
  end(id);
}

void Plans::stop(ObjectId id, const char* why) {
  for (const PlanId plan : std::vector(by_object_[id])) {
    turn_away(plan, why);
  }
  bookings_.erase(id);
}

void Plans::break_down(ObjectId id, const std::string& why) {
  inventory_.put_out_of_order(id, why);
  stop(id, "it is out of order");
}

void Plans::run_those_due() {
  while (!agenda_.empty() && agenda_.begin()->first <= inventory_.now()) {
    resume(agenda_.begin()->second);
  }
}

void Plans::resume(PlanId id) {
  const Plan& plan = plans_.at(id);
  const ObjectId object = plan.object;
  try {
    if (take_turn(id)) return finish(id);
    if (plan.user && plan.user->is_interrupted && !plan.user->carrier) cut_short(id);
  } catch (const script::ScriptError& error) {
    // An object that blocks the way goes out of order, or it would hold people up for ever.
    if (!plan.user || plan.user->is_passing) return break_down(object, error.what());
    inventory_.report("error", inventory_[object].name, agentlib::name_of(plan.user->person),
                      error.what());
    cut_short(id);
  }
}

void Plans::finish(PlanId id) {
  const Plan& plan = plans_.at(id);
  const ObjectId object = plan.object;
  // The door of an entrance counts a use when the person passes through, not here.
  if (plan.user && !(plan.user->is_passing && inventory_[object].entrance))
    inventory_.count_use(object, plan.user->person);
  const bool runs_on = plan.role <= Plan::Role::routine && has_function(object, "run");
  const bool is_tireless = plan.role == Plan::Role::routine && plan.began == inventory_.now();
  end(id);
  if (!runs_on) return;
  const PlanId next = add(object, Plan::Role::routine, "run", {});
  if (is_tireless) schedule(next, ++plans_.at(next).began, {});
}

void Plans::end(PlanId id) {
  const Plan& plan = plans_.at(id);
  if (plan.user) {
    if (plan.user->carrier) set_down(id, std::nullopt);
    inventory_.population.give_back(plan.user->person);
    by_user_.erase(plan.user->person);
    inventory_.edit(plan.object);
  }
  agenda_.erase({plan.due, id});
  std::erase(by_object_[plan.object], id);
  plans_.erase(id);
}

Stance Plans::stance_of(const Plan& plan) const {
  const Object& object = inventory_[plan.object];
  const auto floor = std::ranges::find(object.floors, plan.user->floor, &Floor::level);
  return {object, floor == object.floors.end() ? Floor() : *floor, plan.user->is_behind};
}

void Plans::review(ObjectId id) {
  const auto found = by_object_.find(id);
  if (found == by_object_.end()) return;
  for (const PlanId each : found->second) {
    Plan& plan = plans_.at(each);
    if (plan.wait != Plan::Wait::condition || !plan.until.holds(inventory_[id].values)) continue;
    plan.wait = Plan::Wait::time;
    schedule(each, inventory_.now() + 1, true);
  }
  if (!inventory_.kind_of(id).slots) return;
  if (slot_count(inventory_[id], inventory_.kind_of(id)) == 0) {
    for (const PlanId each : std::vector(found->second)) {
      if (plans_.at(each).wait == Plan::Wait::slot && !plans_.at(each).user->is_passing)
        turn_away(each, "it has no slots left");
    }
  }
  admit(id);
  line_up(id);
}

void Plans::carry_riders() {
  const Tick next = inventory_.now() + 1;
  for (const PlanId id : carrying_) {
    const Plan& plan = plans_.at(id);
    const Object& object = inventory_[plan.object];
    const auto [part, offset] = *plan.user->carrier;
    const Vector3 to = mount_of(object, next)(
        mount_of_part(object, inventory_.kind_of(plan.object), part, {}, next)(offset));
    inventory_.population.carry(
        plan.user->person,
        {Box::around({}, max_coordinate).nearest_to(to.plan()), plan.user->floor}, to.z);
  }
}

// Puts the rider on `level`, or else on the walkable level that is nearest in height. If no level
// is walkable there, the rider is put where the object was placed.
void Plans::set_down(PlanId id, std::optional<Level> level) {
  Plan& plan = plans_.at(id);
  User& user = *plan.user;
  user.carrier.reset();
  carrying_.erase(id);
  agentlib::Population& population = inventory_.population;
  if (population.people()[user.person].presence != Presence::outdoors) return;
  const city::Atlas& atlas = inventory_.atlas;
  const agentlib::Body body = *population.people().body_of(user.person);
  Position to{inventory_[plan.object].home.plan(), inventory_[plan.object].position.level};
  float least = infinity;
  for (const auto& [candidate, sheet] : atlas.city().sheets) {
    const Position there{body.position, candidate};
    const float drop = candidate == level ? -1 : std::abs(atlas.height_at(there) - body.z);
    if (drop < least && atlas.city().is_walkable(there))
      std::tie(least, to) = std::pair{drop, there};
  }
  user.floor = to.level;
  population.carry(user.person, to, atlas.height_at(to));
  population.set_step(user.person, {.spot = to.point});
}

std::vector<const Plan*> Plans::users_of(ObjectId id) const {
  std::vector<const Plan*> users;
  const auto found = by_object_.find(id);
  if (found == by_object_.end()) return users;
  for (const PlanId each : found->second) {
    if (const Plan& plan = plans_.at(each); plan.user) users.push_back(&plan);
  }
  return users;
}

Value Plans::describe(PersonId person, ObjectId id) const {
  const agentlib::Population& population = inventory_.population;
  const Vec2 own = Stance(inventory_[id], {}, false).to_own(population.departure_of(person).point);
  const auto physique = static_cast<std::size_t>(population.people()[person].build.physique);
  Value description = Value::table();
  description.set("id", person.value);
  description.set("physique", agentlib::physiques.at(physique).name);
  description.set("x", own.x);
  description.set("y", own.y);
  return description;
}

void Plans::save(ArchiveWriter& archive) const {
  archive.write(fields(*this));
}

void Plans::restore(ArchiveReader& archive) {
  auto state = fields(*this);
  archive.read(state);
  for (const auto& [id, plan] : plans_) {
    if (plan.due != never) agenda_.emplace(plan.due, id);
    by_object_[plan.object].push_back(id);
    if (plan.user) by_user_[plan.user->person] = id;
    if (plan.user && plan.user->carrier) carrying_.insert(id);
  }
}

}  // namespace throng::smartobjects
