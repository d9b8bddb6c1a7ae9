// Assigns an object's slots to users, and lays out the queue of the users who wait.
#include "smartobjects/plans.h"

namespace throng::smartobjects {

void Plans::book(ObjectId id, PartyId party, std::uint32_t people) {
  std::vector<Booking>& bookings = bookings_[id];
  if (std::erase_if(bookings, [&](const Booking& other) { return other.party == party; }) > 0)
    inventory_.edit(id);
  if (people > 0) bookings.push_back({party, people, next_number_++});
  if (bookings.empty()) bookings_.erase(id);
}

std::uint32_t Plans::demand_for(ObjectId id) const {
  auto demand = static_cast<std::uint32_t>(users_of(id).size());
  if (const auto found = bookings_.find(id); found != bookings_.end()) {
    for (const Booking& booking : found->second) {
      demand += booking.people;
    }
  }
  return demand;
}

// Reserved slots are given in order of booking, and other slots in order of arrival.
std::uint32_t Plans::take_ticket(ObjectId id, PartyId party) {
  const std::optional<Slots>& slots = inventory_.kind_of(id).slots;
  if (const auto found = bookings_.find(id); found != bookings_.end()) {
    const auto booking = std::ranges::find(found->second, party, &Booking::party);
    if (booking != found->second.end() && booking->people > 0) {
      --booking->people;
      if (slots && slots->are_reserved) return booking->ticket;
    }
  }
  return next_number_++;
}

void Plans::admit(ObjectId id) {
  const Object& object = inventory_[id];
  const Kind& kind = inventory_.kind_of(id);
  std::set<std::uint32_t> taken;
  // A person who has booked but not arrived has no plan, and is listed with an invalid id.
  std::multimap<std::uint32_t, PlanId> by_ticket;
  for (const PlanId each : by_object_.at(id)) {
    const Plan& plan = plans_.at(each);
    if (plan.user && plan.user->slot) taken.insert(*plan.user->slot);
    if (plan.wait == Plan::Wait::slot && plan.until.holds(object.values))
      by_ticket.emplace(plan.user->ticket, each);
  }
  const auto bookings = bookings_.find(id);
  if (kind.slots->are_reserved && bookings != bookings_.end() && !by_ticket.empty()) {
    for (const Booking& booking : bookings->second) {
      for (std::uint32_t person = 0; person < booking.people; ++person) {
        by_ticket.emplace(booking.ticket, PlanId());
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
    Plan& plan = plans_.at(each);
    plan.user->slot = slot;
    plan.wait = Plan::Wait::time;
    schedule(each, inventory_.now() + 1, slot + 1);
  }
}

// Each floor and each side of the object has its own queue.
void Plans::line_up(ObjectId id) {
  const agentlib::Formation queue{agentlib::Formation::Kind::queue, 0.7F};
  const Slots& slots = *inventory_.kind_of(id).slots;
  std::map<std::pair<Level, bool>, std::multimap<std::uint32_t, const Plan*>> lines;
  for (const Plan* plan : users_of(id)) {
    if (plan->wait == Plan::Wait::slot)
      lines[{plan->user->floor, plan->user->is_behind}].emplace(plan->user->ticket, plan);
  }
  for (const auto& [where, line] : lines) {
    const Stance stance = stance_of(*line.begin()->second);
    const Vec2 head = stance.to_city(slots.queue.of(inventory_[id].values)).plan();
    const agentlib::Venue venue{
        {},
        {inventory_.atlas.walls(where.first).step_back(head, 0.3F), where.first},
        -stance.direction(slots.queue_towards)};
    const std::vector<Vec2> spots = lay_out(queue, venue, line.size(), 0, inventory_.atlas);
    std::size_t index = 0;
    for (const auto& [ticket, plan] : line) {
      const PersonId person = plan->user->person;
      // People for whom the queue has no room wait where they are.
      const bool has_spot = index < spots.size();
      const agentlib::Step step{
          .spot = has_spot ? spots[index] : inventory_.population.departure_of(person).point,
          .facing = has_spot ? facing_in(queue, venue, spots, index) : Vec2{},
          .is_queueing = true};
      const agentlib::Step& present = inventory_.population.people()[person].task()->step;
      if (!present.is_queueing || present.spot != step.spot)
        inventory_.population.set_step(person, step);
      ++index;
    }
  }
}

}  // namespace throng::smartobjects
