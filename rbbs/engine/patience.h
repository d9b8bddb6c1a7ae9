// How long the rules wait for CROWD.
#pragma once

#include "proto/window.h"

namespace throng::rbbs {

/// An order takes one window to reach CROWD, and the news of it another to come back.
inline constexpr Tick round_trip = 2 * proto::window_ticks;
/// For one that an action names, and that may be about to be created.
inline constexpr Tick patience_for_a_group = 3 * round_trip;

}  // namespace throng::rbbs
