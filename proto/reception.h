#pragma once

#include <deque>
#include <map>

#include "proto/allowance.h"
#include "proto/event_loop.h"

namespace throng::proto {

/// Keeps clients from slowing the clock. While that runs, all their requests together get a small
/// share of a service's time, and the clients take turns at it. The controller bounds how many
/// requests each can have waiting.
class Reception {
 public:
  explicit Reception(EventLoop& loop);

  void admit(std::uint64_t client, std::function<void()> deal);
  /// Call as a grant begins, and as it ends.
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
