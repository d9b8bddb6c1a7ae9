#pragma once

#include "crowd/traffic/driving/streets.h"

namespace throng::traffic {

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
