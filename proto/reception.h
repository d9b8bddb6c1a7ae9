#pragma once

#include <deque>
#include <map>

#include "proto/allowance.h"
#include "proto/event_loop.h"

namespace throng::proto {

/// Keeps client requests from slowing the clock. While the clock runs, all clients share a small
/// fraction of a service's time, and are served round-robin. The controller limits how many
/// requests each client can have queued.
class Reception {
 public:
  explicit Reception(EventLoop& loop);

  void admit(std::uint64_t client, std::function<void()> deal);
  /// Call this at the start and at the end of each grant.
  void note_grant() { last_grant_ = std::chrono::steady_clock::now(); }

 private:
  void serve_next();

  EventLoop& loop_;
  std::map<std::uint64_t, std::deque<std::function<void()>>> waiting_;
  std::uint64_t last_served_ = 0;
  Allowance allowance_;
  Allowance::Time last_grant_;
  EventLoop::Subscription next_turn_;
};

}  // namespace throng::proto
