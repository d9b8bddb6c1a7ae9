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

  /// A `speed` of 0 is as fast as possible. Ticks before `step_until` run even while paused.
  Clock(Tick first, Tick end, double speed, bool paused, Tick step_until = 0)
      : next_(first), end_(end), speed_(speed), paused_(paused), step_until_(step_until) {}

  /// Returns the first tick that has not been granted.
  Tick next() const { return next_; }
  bool is_paused() const { return paused_; }
  bool has_ended() const { return next_ >= end_; }
  double speed() const { return speed_; }
  Tick step_until() const { return step_until_; }

  /// Also cancels any remaining steps.
  void pause();
  void resume() { paused_ = false; }
  void set_speed(double speed);
  /// Runs `ticks` more ticks at full speed, and then pauses. Returns the tick that will be reached.
  Tick step(Tick ticks);
  bool is_stepping() const { return next_ < std::min(step_until_, end_); }

  /// Grants ticks up to `limit` or the window's end, ignoring speed and pause. Returns the count.
  Tick fast_forward(Tick limit);
  /// Grants the ticks that are due, up to `limit` or the window's end. The count may be zero.
  Tick grant(Time now, Tick limit);
  /// Returns when to call `grant` again after it has returned zero.
  std::optional<Time> next_due() const { return paused_ ? std::nullopt : due_; }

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
