#pragma once

#include <algorithm>
#include <chrono>

namespace throng::proto {

/// A token bucket that can be overdrawn, for costs that are known only after the work is done.
class Allowance {
 public:
  using Time = std::chrono::steady_clock::time_point;
  using Duration = std::chrono::nanoseconds;

  /// `rate` is in tokens per second. The bucket starts full.
  Allowance(double per_second, double most) : per_second_(per_second), most_(most), left_(most) {}

  /// Returns the time until the bucket is no longer overdrawn, which may be zero.
  Duration time_until_free(Time now = std::chrono::steady_clock::now()) {
    left_ = std::min(most_, left_ + per_second_ * Seconds(now - counted_at_).count());
    counted_at_ = now;
    return std::chrono::ceil<Duration>(Seconds(std::max(-left_, 0.0) / per_second_));
  }

  void spend(double amount) { left_ -= amount; }
  /// For a bucket whose tokens are seconds.
  void spend_time_since(Time start) {
    spend(Seconds(std::chrono::steady_clock::now() - start).count());
  }

 private:
  using Seconds = std::chrono::duration<double>;

  double per_second_;
  double most_;
  double left_;
  Time counted_at_;
};

}  // namespace throng::proto
