#pragma once

#include <algorithm>
#include <chrono>

namespace throng::proto {

/// A token bucket that can be overdrawn, for costs that are known only after the work is done.
class TokenBucket {
 public:
  using Time = std::chrono::steady_clock::time_point;
  using Duration = std::chrono::nanoseconds;

  /// `rate` is in tokens per second. The bucket starts full.
  TokenBucket(double rate, double capacity) : rate_(rate), capacity_(capacity), tokens_(capacity) {}

  /// Returns the time until the bucket is no longer overdrawn, which may be zero.
  Duration time_until_available(Time now = std::chrono::steady_clock::now()) {
    tokens_ = std::min(capacity_, tokens_ + rate_ * Seconds(now - refilled_at_).count());
    refilled_at_ = now;
    return std::chrono::ceil<Duration>(Seconds(std::max(-tokens_, 0.0) / rate_));
  }

  void spend(double amount) { tokens_ -= amount; }
  /// For a bucket whose tokens are seconds.
  void spend_time_since(Time start) {
    spend(Seconds(std::chrono::steady_clock::now() - start).count());
  }

 private:
  using Seconds = std::chrono::duration<double>;

  double rate_;
  double capacity_;
  double tokens_;
  Time refilled_at_;
};

}  // namespace throng::proto
