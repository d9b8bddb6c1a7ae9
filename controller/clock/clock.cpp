#include "controller/clock/clock.h"

#include <algorithm>
#include <utility>

namespace throng::controller {

void Clock::pause() {
  paused_ = true;
  step_until_ = 0;
  due_.reset();
}

void Clock::set_speed(double speed) {
  speed_ = speed;
  due_.reset();
}

Tick Clock::step(Tick ticks) {
  const Tick from = std::clamp(step_until_, next_, std::max(next_, end_));
  pause();
  step_until_ = from + std::min(ticks, std::max(from, end_) - from);
  return step_until_;
}

Tick Clock::limit_for(Tick limit) const {
  return std::max(next_, std::min({limit, end_, (next_ / window_ticks + 1) * window_ticks}));
}

Tick Clock::fast_forward(Tick limit) {
  const Tick until = limit_for(limit);
  return until - std::exchange(next_, until);
}

Tick Clock::grant(Time now, Tick limit) {
  Tick until = limit_for(limit);
  if (is_stepping()) {
    until = std::min(until, step_until_);
  } else if (paused_) {
    until = next_;
  } else if (speed_ > 0) {
    // A run that falls behind continues at the set speed, instead of racing to catch up.
    constexpr std::chrono::milliseconds max_lag{500};
    const auto period = std::chrono::duration_cast<Time::duration>(
        std::chrono::duration<double>(seconds_of(1) / speed_));
    Time due = std::max(due_.value_or(now), now - max_lag);
    Tick tick = next_;
    for (; tick < until && due <= now; ++tick) {
      due += period;
    }
    until = tick;
    due_ = due;
  }
  return until - std::exchange(next_, until);
}

}  // namespace throng::controller
