#include "crowd/traffic/seniority.h"

#include "crowd/traffic/rivals.h"

namespace throng::traffic {

void Seniority::survey(Tick now) {
  const std::vector<VehicleId>& all = streets_.on_the_road();
  if (all.empty()) return;
  standings_.resize(std::ranges::max(all).value + 1);
  std::vector<VehicleId> impatient;
  for (const VehicleId id : all) {
    standings_[id] = {.own_wait = streets_[id].waited(now)};
    if (standings_[id].own_wait > patience) impatient.push_back(id);
  }
  // With the longest wait first, no vehicle is visited twice.
  std::ranges::sort(impatient, std::greater(),
                    [&](VehicleId id) { return standings_[id].own_wait; });
  for (const VehicleId id : impatient) {
    lend(id, standings_[id].own_wait);
  }
}

void Seniority::lend(VehicleId id, Tick wait) {
  if (standings_[id].longest_wait >= wait) return;
  standings_[id].longest_wait = wait;
  const auto lend_to = [&](VehicleId blocker) {
    if (!streets_[blocker].stands()) return;
    standings_[id].is_blocked = true;
    lend(blocker, wait);
  };
  const Vehicle& vehicle = streets_[id];
  if (const VehicleId leader = taker_of_room(streets_, id)) lend_to(leader);
  if (vehicle.waits_since == never) return;
  for_each_rival(streets_, id, {vehicle.next.entry, vehicle.next.end()}, [&](const Rival& rival) {
    if (rival.has_the_ground()) lend_to(rival.id);
  });
}

// Two lanes can hold up the same vehicle. Their front vehicles are then ranked by their own waits.
bool Seniority::is_ahead(VehicleId one, VehicleId other) const {
  const Standing& first = standings_[one];
  const Standing& second = standings_[other];
  if (first.longest_wait != second.longest_wait) return first.longest_wait > second.longest_wait;
  return first.longest_wait > 0 && !first.is_blocked && first.own_wait > second.own_wait;
}

}  // namespace throng::traffic
