#pragma once

#include "crowd/traffic/streets.h"

namespace throng::traffic {

/// Who has waited longest, in one tick. One that stands in another's way counts as having waited as
/// long as that one. Otherwise it might be held back for a third, which is held back for the one
/// behind it, and none of them could go.
class Seniority {
 public:
  /// After this long at a passage, a driver is let in whatever their rank.
  static constexpr Tick patience = 30 * ticks_per_second;

  explicit Seniority(const Streets& streets) : streets_(streets) {}

  /// Before any vehicle chooses.
  void survey(Tick now);
  /// Zero unless it is beyond anybody's patience.
  Tick of(VehicleId id) const { return standings_[id].longest_wait; }
  /// Never true of one that waits for the other, directly or not.
  bool is_ahead(VehicleId one, VehicleId other) const;

 private:
  struct Standing {
    /// Its own, or that of one which it holds up.
    Tick longest_wait = 0;
    Tick own_wait = 0;
    bool is_blocked = false;
  };

  /// To that one, and on to all that stand in its way.
  void lend(VehicleId id, Tick wait);

  const Streets& streets_;
  Table<VehicleId, Standing> standings_;
};

}  // namespace throng::traffic
