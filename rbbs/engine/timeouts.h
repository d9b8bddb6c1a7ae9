// How long the rules wait for CROWD.
#pragma once

#include "proto/window.h"

namespace throng::rbbs {

/// An order takes one window to reach CROWD, and CROWD's report takes another to come back.
inline constexpr Tick round_trip_ticks = 2 * proto::window_ticks;
/// How long an action waits for a group that it names, which may be about to be created.
inline constexpr Tick group_wait_ticks = 3 * round_trip_ticks;

}  // namespace throng::rbbs
