// Which vehicles a vehicle waits for, and whose wait counts most.
#pragma once

#include "crowd/traffic/driving/streets.h"

namespace throng::traffic {

/// A vehicle that has yet to clear a conflict with the path of a given vehicle.
struct Rival {
  VehicleId id;
  const Vehicle& vehicle;
  /// Where the conflict begins, on the rival's path.
  PathOffset from = 0;
  /// Where the conflict ends, on the given vehicle's path.
  PathOffset passed_at = 0;

  bool is_cleared_to_enter() const { return vehicle.cleared_to > from; }
};

/// The vehicle's leader, if that is so close that it leaves no room beyond the next reservation.
inline VehicleId blocking_leader_of(const Streets& streets, VehicleId id) {
  const Vehicle& own = streets[id];
  const Neighbour leader = streets.leader_of(id);
  if (!leader.id) return {};
  const PathOffset room_to = leader.offset() - queue_spacing(own.kind, leader.vehicle->kind);
  return room_to < own.next.end() ? leader.id : VehicleId();
}

/// Calls `visit(rival)` for each rival on that stretch of the path, possibly more than once.
void for_each_rival(const Streets& streets, VehicleId id, const JunctionReservation& stretch,
                    auto&& visit) {
  const Vehicle& own = streets[id];
  for (const PathLeg& leg : own.legs) {
    if (leg.start > stretch.exit) break;
    if (leg.end < stretch.entry) continue;
    for (const Conflict& conflict : streets.conflicts.of(leg.track, own.kind).all) {
      const PathOffset end = leg.start + conflict.own.to;
      if (end < stretch.entry || leg.start + conflict.own.from > stretch.exit) continue;
      for (const Streets::Entry& entry : streets.expected_on(conflict.track)) {
        const Vehicle& other = streets[entry.id];
        if (entry.id != id && other.kind == conflict.kind &&
            other.offset <= entry.start + conflict.theirs.to)
          visit(Rival{entry.id, other, entry.start + conflict.theirs.from, end});
      }
    }
  }
}

/// Ranks vehicles by how long they have waited, for one tick. A vehicle that blocks another
/// inherits that one's wait. Otherwise the blocker might be held back for a third vehicle, which is
/// held back for the blocked one, and none of them could go.
class WaitPriority {
 public:
  /// After this long at a junction, a driver is let in whatever the class of the road.
  static constexpr Tick patience = 30 * ticks_per_second;

  explicit WaitPriority(const Streets& streets) : streets_(streets) {}

  /// Call each tick, before any vehicle chooses its speed.
  void update(Tick now);
  /// The vehicle's own or inherited wait, or zero unless that exceeds `patience`.
  Tick wait_of(VehicleId id) const { return waits_[id].longest_wait; }
  /// Never true if `one` waits for `other`, directly or indirectly.
  bool outranks(VehicleId one, VehicleId other) const;

 private:
  struct VehicleWait {
    /// The vehicle's own wait, or that of a vehicle which it blocks.
    Tick longest_wait = 0;
    Tick own_wait = 0;
    bool is_blocked = false;
  };

  /// Passes `wait` to the vehicle, and on to all vehicles that block it.
  void propagate_wait(VehicleId id, Tick wait);

  const Streets& streets_;
  Table<VehicleId, VehicleWait> waits_;
};

}  // namespace throng::traffic
