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
  return leader.id &&
                 leader.offset() - queue_spacing(own.kind, leader.vehicle->kind) < own.next.end()
             ? leader.id
             : VehicleId();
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

}  // namespace throng::traffic
