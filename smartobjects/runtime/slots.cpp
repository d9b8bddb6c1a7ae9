#include "smartobjects/runtime/slots.h"

#include "agentlib/shards/agent_directory.h"

namespace throng::smartobjects {
namespace {

void assign_slots(ObjectId id, ObjectPlans& plans, ObjectStore& store) {
  const Object& object = store[id];
  const Kind& kind = store.kind_of(id);
  std::set<std::uint32_t> taken;
  // A person who has booked but not arrived has no plan, and is listed with an invalid id.
  std::multimap<std::uint32_t, ObjectPlanId> by_ticket;
  for (const ObjectPlanId each : plans.of_object(id)) {
    const ObjectPlan& plan = plans[each];
    if (plan.user && plan.user->slot) taken.insert(*plan.user->slot);
    if (plan.wait == ObjectPlan::Wait::slot && plan.wait_condition.holds(object.values))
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
    plan.wait = ObjectPlan::Wait::time;
    plans.schedule(each, store.now() + 1, slot + 1);
  }
}

// Each floor and each side of the object has its own queue.
void update_queues(ObjectId id, ObjectPlans& plans, ObjectStore& store) {
  const agentlib::Formation queue{agentlib::Formation::Kind::queue, 0.7F};
  const Slots& slots = *store.kind_of(id).slots;
  std::map<std::pair<Level, bool>, std::multimap<std::uint32_t, const ObjectPlan*>> lines;
  for (const ObjectPlan* plan : plans.users_of(id)) {
    if (plan->wait == ObjectPlan::Wait::slot)
      lines[{plan->user->floor, plan->user->is_behind}].emplace(plan->user->ticket, plan);
  }
  for (const auto& [where, line] : lines) {
    const UserFrame frame = plans.user_frame_of(*line.begin()->second);
    const Vec2 head = frame.to_city(slots.queue.evaluate(store[id].values)).xy();
    const agentlib::FormationSite site{
        {},
        {store.atlas.walls(where.first).push_from_walls(head, 0.3F), where.first},
        -frame.direction(slots.queue_towards)};
    const std::vector<Vec2> spots = lay_out(queue, site, line.size(), 0, store.atlas);
    std::size_t index = 0;
    for (const auto& [ticket, plan] : line) {
      const PersonId person = plan->user->person;
      // People for whom the queue has no room wait where they are.
      const bool has_spot = index < spots.size();
      const agentlib::TaskStep step{
          .spot = has_spot ? spots[index] : store.population.start_position_of(person).point,
          .facing = has_spot ? facing_in(queue, site, spots, index) : Vec2{},
          .is_queueing = true};
      const agentlib::TaskStep& current_step = store.population.people()[person].task()->step;
      if (!current_step.is_queueing || current_step.spot != step.spot)
        store.population.set_step(person, step);
      ++index;
    }
  }
}

}  // namespace

void update_slots(ObjectId id, ObjectPlans& plans, ObjectStore& store) {
  if (slot_count(store[id], store.kind_of(id)) == 0) {
    for (const ObjectPlanId each : std::vector(plans.of_object(id))) {
      if (plans[each].wait == ObjectPlan::Wait::slot && !plans[each].user->is_passing)
        plans.fail(each, "it has no slots left");
    }
  }
  assign_slots(id, plans, store);
  update_queues(id, plans, store);
}

}  // namespace throng::smartobjects
