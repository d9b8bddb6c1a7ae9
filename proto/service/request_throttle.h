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
  explicit RequestThrottle(EventLoop& loop);

  void enqueue(std::uint64_t client, std::function<void()> task);
  /// Call this at the start and at the end of each grant.
  void mark_grant() { last_grant_ = std::chrono::steady_clock::now(); }

 private:
  void serve_next();

  EventLoop& loop_;
  std::map<std::uint64_t, std::deque<std::function<void()>>> queues_;
  std::uint64_t last_served_ = 0;
  TokenBucket time_budget_;
  TokenBucket::Time last_grant_;
  EventLoop::Subscription serve_timer_;
};

}  // namespace throng::proto
