#pragma once

#include <deque>
#include <map>

#include "proto/transport/event_loop.h"
#include "proto/transport/token_bucket.h"

namespace throng::proto {

/// Keeps client requests from slowing the clock. While the clock runs, all clients share a small
/// fraction of a service's time, and are served round-robin. The controller limits how many
/// requests each client can have queued.
class RequestThrottle {
 public:
  explicit RequestThrottle(EventLoop& loop) : loop_(loop) {}

  void enqueue(std::uint64_t client, std::function<void()> task) {
    queues_[client].push_back(std::move(task));
    if (!serve_timer_) serve_next();
  }
  /// Call this at the start and at the end of each grant.
  void mark_grant() { last_grant_ = std::chrono::steady_clock::now(); }

 private:
  static constexpr double client_time_share = 0.03;
  static constexpr double client_burst_seconds = 0.1;
  /// After this long without a grant, the clock is paused or has time to spare.
  static constexpr std::chrono::milliseconds idle_after{250};

  void serve_next() {
    serve_timer_ = nullptr;
    if (queues_.empty()) return;
    const TokenBucket::Time start = std::chrono::steady_clock::now();
    const TokenBucket::Duration until_idle = last_grant_ + idle_after - start;
    const bool is_idle = until_idle.count() <= 0;
    const auto wait = std::min(until_idle, time_budget_.time_until_available(start));
    // The next turn always goes through the loop, so that a grant can run between any two requests.
    serve_timer_ = loop_.after(wait, [this] { serve_next(); });
    if (wait.count() > 0) return;

    auto client_queue = queues_.upper_bound(last_served_);
    if (client_queue == queues_.end()) client_queue = queues_.begin();
    last_served_ = client_queue->first;
    const std::function<void()> task = std::move(client_queue->second.front());
    client_queue->second.pop_front();
    if (client_queue->second.empty()) queues_.erase(client_queue);
    task();
    if (!is_idle) time_budget_.spend_time_since(start);
  }

  EventLoop& loop_;
  std::map<std::uint64_t, std::deque<std::function<void()>>> queues_;
  std::uint64_t last_served_ = 0;
  TokenBucket time_budget_{client_time_share, client_burst_seconds};
  TokenBucket::Time last_grant_;
  EventLoop::Subscription serve_timer_;
};

}  // namespace throng::proto
