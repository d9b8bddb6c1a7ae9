#include "smartobjects/runtime/object_plans.h"

#include "agentlib/shards/agent_directory.h"

namespace throng::smartobjects {

const std::vector<ObjectPlanId>& ObjectPlans::of_object(ObjectId id) const {
  static const std::vector<ObjectPlanId> none;
  const auto found = by_object_.find(id);
  return found == by_object_.end() ? none : found->second;
}

std::vector<const ObjectPlan*> ObjectPlans::users_of(ObjectId id) const {
  std::vector<const ObjectPlan*> users;
  for (const ObjectPlanId each : of_object(id)) {
    if (const ObjectPlan& plan = plans_.at(each); plan.user) users.push_back(&plan);
  }
  return users;
}

ObjectPlanId ObjectPlans::of_user(PersonId person) const {
  const auto found = by_user_.find(person);
  return found == by_user_.end() ? ObjectPlanId() : found->second;
}

ObjectPlanId ObjectPlans::first_due() const {
  if (due_plans_.empty() || due_plans_.begin()->first > store_.now()) return {};
  return due_plans_.begin()->second;
}

ObjectPlanId ObjectPlans::add(ObjectId id, ObjectPlan::Role role, script::Coroutine coroutine) {
  const ObjectPlanId plan{next_number_++};
  plans_[plan] = {id, role, std::move(coroutine), store_.now()};
  by_object_[id].push_back(plan);
  schedule(plan, store_.now(), {});
  return plan;
}

void ObjectPlans::add_user(ObjectPlanId id, PersonId person, bool is_passing,
                           std::optional<Tick> stay) {
  const agentlib::PopulationView& population = store_.population;
  ObjectPlan& plan = plans_.at(id);
  const Object& object = store_.edit(plan.object);
  const Position at = population.start_position_of(person);
  const PartyId party = is_passing ? PartyId() : population.people()[person].party;
  plan.user = {.person = person,
               .is_passing = is_passing,
               .is_behind = is_behind(object, store_.kind_of(plan.object), at.point),
               .floor = at.level,
               .to_floor = is_passing ? population.level_after_link(person) : std::nullopt,
               .stay = stay,
               .ticket = take_ticket(plan.object, party)};
  by_user_[person] = id;
  store_.commands.add(person, agentlib::BeginTask{plan.object});
}

void ObjectPlans::schedule(ObjectPlanId id, Tick due, Value wait_result) {
  ObjectPlan& plan = plans_.at(id);
  due_plans_.erase({plan.due, id});
  plan.due = due;
  plan.wait_result = std::move(wait_result);
  if (due != never) due_plans_.emplace(due, id);
}

void ObjectPlans::end(ObjectPlanId id) {
  const ObjectPlan& plan = plans_.at(id);
  if (plan.user) {
    if (plan.user->carrier) set_down(id, std::nullopt);
    store_.commands.add(plan.user->person, agentlib::EndTask{});
    by_user_.erase(plan.user->person);
    store_.edit(plan.object);
  }
  due_plans_.erase({plan.due, id});
  std::vector<ObjectPlanId>& siblings = by_object_.at(plan.object);
  siblings.erase(std::ranges::find(siblings, id));
  if (siblings.empty()) by_object_.erase(plan.object);
  plans_.erase(id);
}

void ObjectPlans::fail(ObjectPlanId id, const char* why) {
  const ObjectPlan& plan = plans_.at(id);
  if (plan.user && !plan.user->is_passing)
    store_.report("failed", agentlib::name_of(plan.user->person), store_[plan.object].name, why);
  end(id);
}

void ObjectPlans::stop(ObjectId id, const char* why) {
  for (const ObjectPlanId plan : std::vector(of_object(id))) {
    fail(plan, why);
  }
  if (!bookings_.contains(id)) return;
  for (Booking& booking : bookings_.at(id)) {
    booking.people = 0;
  }
}

void ObjectPlans::rebind(script::Sandbox& sandbox, const Table<KindId, script::ScriptId>& scripts) {
  for (auto& [id, plan] : plans_) {
    plan.coroutine.rebind(sandbox, scripts[store_[plan.object].kind]);
  }
}

UserFrame ObjectPlans::user_frame_of(const ObjectPlan& plan) const {
  const Object& object = store_[plan.object];
  const auto floor = std::ranges::find(object.floors, plan.user->floor, &Floor::level);
  return {object, floor == object.floors.end() ? Floor() : *floor, plan.user->is_behind};
}

void ObjectPlans::pick_up(ObjectPlanId id, std::uint32_t part) {
  const Object& object = store_[plans_.at(id).object];
  User& user = *plans_.at(id).user;
  // The user may have been set down in this tick, so take the level from `user.floor`.
  const Position at{store_.population.start_position_of(user.person).point, user.floor};
  const Tick now = store_.now();
  const Transform transform = transform_of(object, now) *
                              transform_of_part(object, store_.kinds[object.kind], part, {}, now);
  user.carrier = {part,
                  transform.to_local(Vector3::at_height(at.point, store_.atlas.height_at(at)))};
  carrying_.insert(id);
  store_.commands.add(user.person, agentlib::SetStep{{.spot = at.point, .is_carried = true}});
}

// Puts the rider on `level`, or else on the walkable level that is nearest in height. If no level
// is walkable there, the rider is put where the object was placed.
void ObjectPlans::set_down(ObjectPlanId id, std::optional<Level> level) {
  ObjectPlan& plan = plans_.at(id);
  User& user = *plan.user;
  user.carrier.reset();
  carrying_.erase(id);
  const agentlib::PopulationView& population = store_.population;
  if (population.people()[user.person].presence != agentlib::Presence::outdoors) return;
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
  store_.commands.add(user.person, agentlib::Carry{to, atlas.height_at(to)});
  store_.commands.add(user.person, agentlib::SetStep{{.spot = to.point}});
}

void ObjectPlans::move_riders() {
  const Tick next = store_.now() + 1;
  for (const ObjectPlanId id : carrying_) {
    const ObjectPlan& plan = plans_.at(id);
    const Object& object = store_[plan.object];
    const auto [part, offset] = *plan.user->carrier;
    const Vector3 to = transform_of(object, next)(
        transform_of_part(object, store_.kind_of(plan.object), part, {}, next)(offset));
    const Vec2 point = Box::around({}, max_coordinate).nearest_to(to.xy());
    store_.commands.add(plan.user->person, agentlib::Carry{{point, plan.user->floor}, to.z});
  }
}

void ObjectPlans::book(ObjectId id, PartyId party, std::uint32_t people) {
  if (!store_.contains(id)) return;
  std::vector<Booking>& bookings = bookings_[id];
  if (std::erase_if(bookings, [&](const Booking& other) { return other.party == party; }) > 0)
    store_.edit(id);
  if (people > 0) bookings.push_back({party, people, next_number_++});
  if (bookings.empty()) bookings_.erase(id);
}

std::span<const ObjectPlans::Booking> ObjectPlans::bookings_of(ObjectId id) const {
  const auto found = bookings_.find(id);
  return found == bookings_.end() ? std::span<const Booking>() : found->second;
}

std::uint32_t ObjectPlans::demand_for(ObjectId id) const {
  auto demand = static_cast<std::uint32_t>(users_of(id).size());
  for (const Booking& booking : bookings_of(id)) {
    demand += booking.people;
  }
  return demand;
}

// Reserved slots are given in order of booking, and other slots in order of arrival.
std::uint32_t ObjectPlans::take_ticket(ObjectId id, PartyId party) {
  const std::optional<Slots>& slots = store_.kind_of(id).slots;
  if (const auto found = bookings_.find(id); found != bookings_.end()) {
    const auto booking = std::ranges::find(found->second, party, &Booking::party);
    if (booking != found->second.end() && booking->people > 0) {
      --booking->people;
      if (slots && slots->are_reserved) return booking->ticket;
    }
  }
  return next_number_++;
}

void ObjectPlans::validate() const {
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

void ObjectPlans::build_indexes() {
  for (const auto& [id, plan] : plans_) {
    if (plan.due != never) due_plans_.emplace(plan.due, id);
    by_object_[plan.object].push_back(id);
    if (plan.user) by_user_[plan.user->person] = id;
    if (plan.user && plan.user->carrier) carrying_.insert(id);
  }
}

}  // namespace throng::smartobjects
