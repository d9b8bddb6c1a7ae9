#pragma once

#include "crowd/plans/run_handle.h"

namespace throng::crowd {

/// Steering after a leader who is outdoors. Into a building, followers take a walk instead.
extern const Leg follow_leg;

/// Invalid if the leader has left the world.
PersonId leader_of(const RunView& run);
/// Chooses between following and walking. The run's timer calls it every second, on either leg.
void follow_leader(RunHandle run);

}  // namespace throng::crowd
