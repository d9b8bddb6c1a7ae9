#pragma once

#include "base/time.h"

namespace throng::proto {

/// Windows lie on a fixed grid of ticks. A post that is sent in one window takes effect at the
/// start of the next, however the ticks were granted. No grant crosses a window boundary.
inline constexpr Tick window_ticks = 5;

}  // namespace throng::proto
