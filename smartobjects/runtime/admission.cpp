#include "smartobjects/runtime/admission.h"

#include "agentlib/shards/agent_directory.h"

namespace throng::smartobjects {
namespace {

struct Waiter {
  /// The distance to the barrier. All who stand right before it are equally near.
  float gap = 0;
  PersonId person;
  bool is_behind = false;
  bool is_ready = false;
};

/// Updates the list of those who stand right before the barrier. Returns everybody, nearest first.
std::vector<Waiter> line_up(ObjectId id, const agentlib::Zone& barrier,
                            std::span<const PersonId> held, ObjectStore& store) {
  constexpr float front_depth = 0.5F;
  // Somebody who walks up to a free barrier is admitted here, and so need not stop.
  constexpr float admission_depth = 0.8F;
  std::vector<PersonId> front = store[id].admission.front;
  std::erase_if(front, [&](PersonId person) { return std::ranges::count(held, person) == 0; });
  std::vector<Waiter> waiters;
  for (const PersonId person : held) {
    const Vec2 point = store.population.start_position_of(person).point;
    const float gap = barrier.distance_to(point);
    if (gap < front_depth && std::ranges::count(front, person) == 0) front.push_back(person);
    waiters.push_back({std::max(gap, front_depth), person, barrier.to_local(point).x < 0,
                       gap < admission_depth || store.population.people()[person].held_by == id});
  }
  std::ranges::sort(waiters, {}, [&](const Waiter& waiter) {
    return std::tuple(waiter.gap, std::ranges::find(front, waiter.person), waiter.person);
  });
  if (front != store[id].admission.front) store.edit(id).admission.front = std::move(front);
  return waiters;
}

/// Renews a side's claim only when half of it has run out, since each renewal goes to all ranks.
void note_demand(ObjectId id, std::span<const Waiter> waiters, ObjectStore& store) {
  constexpr Tick duration = 6 * ticks_per_second;
  for (const Waiter& waiter : waiters) {
    const std::size_t side = waiter.is_behind ? 1 : 0;
    if (store[id].admission.wanted_until.at(side) < store.now() + duration / 2)
      store.edit(id).admission.wanted_until.at(side) = store.now() + duration;
  }
}

}  // namespace

PersonId admit_one(ObjectId id, std::span<const PersonId> held, const ObjectPlans& plans,
                   ObjectStore& store) {
  // One person leaves, one is in the lane and one walks up. More would only pile up behind a jam.
  constexpr std::size_t max_users = 3;
  // Each change of direction empties the lane, and sends people through a waiting crowd.
  constexpr Tick turn_of_one_side = 15 * ticks_per_second;
  // A person who is this many ticks late does not delay the next, so the mean headway is exact.
  constexpr double grace = 4;

  const agentlib::Zone barrier = barrier_of(store[id], store.kind_of(id));
  const std::vector<Waiter> waiters = line_up(id, barrier, held, store);
  note_demand(id, waiters, store);
  const Admission& last = store[id].admission;
  const Tick now = store.now();
  const double due = last.at ? *last.at + ticks_per_second / static_cast<double>(barrier.flow) : 0;
  if (waiters.empty() || now + 0.01 < due) return {};

  const auto same = std::ranges::find(waiters, last.is_from_behind, &Waiter::is_behind);
  const auto other = std::ranges::find(waiters, !last.is_from_behind, &Waiter::is_behind);
  const bool is_contested = other != waiters.end();
  const bool turns =
      same == waiters.end() || (is_contested && now >= last.contested_since + turn_of_one_side);
  const Waiter& next = turns ? *other : *same;
  if (!next.is_ready || plans.users_of(id).size() >= (turns ? 1 : max_users)) return {};

  Object& object = store.edit(id);
  object.admission.at = std::max(due, now - grace);
  object.admission.is_from_behind = next.is_behind;
  if (turns || !is_contested) object.admission.contested_since = now;
  object.shut_since = now;
  return next.person;
}

}  // namespace throng::smartobjects
