#include "crowd/traffic/driving/wait_priority.h"

namespace throng::traffic {

void WaitPriority::update(Tick now) {
  const std::vector<VehicleId>& all = streets_.active();
  if (all.empty()) return;
  waits_.resize(std::ranges::max(all).value + 1);
  std::vector<VehicleId> long_waiting;
  for (const VehicleId id : all) {
    waits_[id] = {.own_wait = streets_[id].wait_time(now)};
    if (waits_[id].own_wait > patience) long_waiting.push_back(id);
  }
  // With the longest wait first, no vehicle is visited twice.
  std::ranges::sort(long_waiting, std::greater(),
                    [&](VehicleId id) { return waits_[id].own_wait; });
  for (const VehicleId id : long_waiting) {
    propagate_wait(id, waits_[id].own_wait);
  }
}

void WaitPriority::propagate_wait(VehicleId id, Tick wait) {
  if (waits_[id].longest_wait >= wait) return;
  waits_[id].longest_wait = wait;
  const auto propagate_to = [&](VehicleId blocker) {
    if (!streets_[blocker].is_stopped()) return;
    waits_[id].is_blocked = true;
    propagate_wait(blocker, wait);
  };
  const Vehicle& vehicle = streets_[id];
  if (const VehicleId leader = blocking_leader_of(streets_, id)) propagate_to(leader);
  if (vehicle.waiting_since == never) return;
  for_each_rival(streets_, id, {vehicle.next.entry, vehicle.next.end()}, [&](const Rival& rival) {
    if (rival.is_cleared_to_enter()) propagate_to(rival.id);
  });
}

// Two lanes can hold up the same vehicle. Their front vehicles are then ranked by their own waits.
bool WaitPriority::outranks(VehicleId one, VehicleId other) const {
  const VehicleWait& first = waits_[one];
  const VehicleWait& second = waits_[other];
  if (first.longest_wait != second.longest_wait) return first.longest_wait > second.longest_wait;
  return first.longest_wait > 0 && !first.is_blocked && first.own_wait > second.own_wait;
}

}  // namespace throng::traffic
