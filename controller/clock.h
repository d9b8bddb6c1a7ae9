#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

#include "proto/window.h"

namespace throng::controller {

using proto::window_ticks;

/// Decides how many ticks may run, and when. It knows nothing of services.
class Clock {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// A `speed` of 0 is as fast as possible. Ticks before `step_until` run even while it is paused.
  Clock(Tick first, Tick end, double speed, bool paused, Tick step_until = 0);

  /// The first tick that has not been granted.
  Tick next() const { return next_; }
  bool is_paused() const { return paused_; }
  bool has_ended() const { return next_ >= end_; }
  double speed() const { return speed_; }
  Tick step_until() const { return step_until_; }

  /// Also cuts short any steps.
  void pause();
  void resume();
  void set_speed(double speed);
  /// Pauses after that many more ticks, which run at full speed. Returns the tick then reached.
  Tick step(Tick ticks);
  bool is_stepping() const { return next_ < std::min(step_until_, end_); }

  /// The next ticks up to `limit`, whatever the pace, and never past the window.
  Tick hurry(Tick limit);
  /// Takes the ticks that are due: perhaps none, and never past the window or `limit`.
  Tick grant(Time now, Tick limit);
  /// When a grant that gave none is worth asking for again.
  std::optional<Time> next_due() const;

 private:
  Tick limit_for(Tick limit) const;

  Tick next_;
  Tick end_;
  double speed_;
  bool paused_;
  Tick step_until_;
  /// When the next tick is due, while running at a set speed.
  std::optional<Time> due_;
};

}  // namespace throng::controller
