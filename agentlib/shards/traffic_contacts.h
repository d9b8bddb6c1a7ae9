#pragma once

#include "agentlib/interaction/hazard.h"
#include "agentlib/shards/shard.h"

namespace throng::agentlib {

/// The people of one shard who are near traffic during one move. There are far fewer vehicles than
/// people, so each hazard looks up the people near it.
class TrafficContacts {
 public:
  TrafficContacts(Shard& shard, std::span<const Hazard> hazards);

  /// Overrides the steering of the people who must give way. Call it before the kernel runs.
  void yield(Tick tick);
  /// Shortens the steps that end in a vehicle. Call it right after the kernel, which leaves the
  /// previous positions in the scratch columns.
  void keep_out_of_vehicles();

 private:
  Shard& shard_;
  std::span<const Hazard> hazards_;
  /// Each is a body's slot and the index of a hazard near it. They are sorted.
  std::vector<std::pair<Slot, std::uint32_t>> contacts_;
};

}  // namespace throng::agentlib
