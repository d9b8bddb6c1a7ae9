#pragma once

#include "base/time.h"

namespace throng::proto {

/// Windows lie on a fixed grid. What is sent in one takes effect at the start of the next, however
/// its ticks were granted, and a grant always starts there.
inline constexpr Tick window_ticks = 5;

}  // namespace throng::proto
