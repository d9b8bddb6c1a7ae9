// Assigns an object's slots to users, and lays out the queue of the users who wait.
#include "smartobjects/runtime/script_runner.h"

namespace throng::smartobjects {

void ScriptRunner::book(ObjectId id, PartyId party, std::uint32_t people) {
  std::vector<Booking>& bookings = bookings_[id];
  if (std::erase_if(bookings, [&](const Booking& other) { return other.party == party; }) > 0)
    store_.edit(id);
  if (people > 0) bookings.push_back({party, people, next_number_++});
  if (bookings.empty()) bookings_.erase(id);
}

std::uint32_t ScriptRunner::demand_for(ObjectId id) const {
  auto demand = static_cast<std::uint32_t>(users_of(id).size());
  if (const auto found = bookings_.find(id); found != bookings_.end()) {
    for (const Booking& booking : found->second) {
      demand += booking.people;
    }
  }
  return demand;
}

// Reserved slots are given in order of booking, and other slots in order of arrival.
std::uint32_t ScriptRunner::take_ticket(ObjectId id, PartyId party) {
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

void ScriptRunner::assign_slots(ObjectId id) {
  const Object& object = store_[id];
  const Kind& kind = store_.kind_of(id);
  std::set<std::uint32_t> taken;
  // A person who has booked but not arrived has no plan, and is listed with an invalid id.
  std::multimap<std::uint32_t, ObjectPlanId> by_ticket;
  for (const ObjectPlanId each : by_object_.at(id)) {
    const ObjectPlan& plan = plans_.at(each);
    if (plan.user && plan.user->slot) taken.insert(*plan.user->slot);
    if (plan.wait == ObjectPlan::Wait::slot && plan.wait_condition.holds(object.values))
      by_ticket.emplace(plan.user->ticket, each);
  }
  const auto bookings = bookings_.find(id);
  if (kind.slots->are_reserved && bookings != bookings_.end() && !by_ticket.empty()) {
    for (const Booking& booking : bookings->second) {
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
    ObjectPlan& plan = plans_.at(each);
    plan.user->slot = slot;
    plan.wait = ObjectPlan::Wait::time;
    schedule(each, store_.now() + 1, slot + 1);
  }
}

// Each floor and each side of the object has its own queue.
void ScriptRunner::update_queues(ObjectId id) {
  const agentlib::Formation queue{agentlib::Formation::Kind::queue, 0.7F};
  const Slots& slots = *store_.kind_of(id).slots;
  std::map<std::pair<Level, bool>, std::multimap<std::uint32_t, const ObjectPlan*>> lines;
  for (const ObjectPlan* plan : users_of(id)) {
    if (plan->wait == ObjectPlan::Wait::slot)
      lines[{plan->user->floor, plan->user->is_behind}].emplace(plan->user->ticket, plan);
  }
  for (const auto& [where, line] : lines) {
    const UserFrame frame = user_frame_of(*line.begin()->second);
    const Vec2 head = frame.to_city(slots.queue.evaluate(store_[id].values)).xy();
    const agentlib::FormationSite site{
        {},
        {store_.atlas.walls(where.first).push_from_walls(head, 0.3F), where.first},
        -frame.direction(slots.queue_towards)};
    const std::vector<Vec2> spots = lay_out(queue, site, line.size(), 0, store_.atlas);
    std::size_t index = 0;
    for (const auto& [ticket, plan] : line) {
      const PersonId person = plan->user->person;
      // People for whom the queue has no room wait where they are.
      const bool has_spot = index < spots.size();
      const agentlib::TaskStep step{
          .spot = has_spot ? spots[index] : store_.population.start_position_of(person).point,
          .facing = has_spot ? facing_in(queue, site, spots, index) : Vec2{},
          .is_queueing = true};
      const agentlib::TaskStep& current_step = store_.population.people()[person].task()->step;
      if (!current_step.is_queueing || current_step.spot != step.spot)
        store_.population.set_step(person, step);
      ++index;
    }
  }
}

}  // namespace throng::smartobjects
