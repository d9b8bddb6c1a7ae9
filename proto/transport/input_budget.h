#pragma once

#include <list>
#include <optional>

#include "proto/transport/event_loop.h"

namespace throng::proto {

/// The memory that all of a socket's connections share for large frames. A connection claims a
/// frame's whole size before it reads the body, so no two can wait for each other. Claims are
/// granted in order.
class InputBudget {
 public:
  /// How long a claim may be held while others wait.
  static constexpr std::chrono::seconds grace_period{2};

  InputBudget(EventLoop& loop, std::size_t bytes) : loop_(loop), bytes_(bytes) {}

  /// The claim lasts as long as the subscription. `on_granted` is called once, perhaps before this
  /// returns. `on_overdue` is called repeatedly after the grace period, and may end the claim.
  [[nodiscard]] EventLoop::Subscription claim(std::size_t bytes, EventLoop::Handler on_granted,
                                              EventLoop::Handler on_overdue);

 private:
  struct Claim {
    std::size_t bytes = 0;
    EventLoop::Handler on_granted, on_overdue;
    std::optional<std::chrono::steady_clock::time_point> granted_at;
  };

  void grant_what_fits();
  void report_overdue();

  EventLoop& loop_;
  std::size_t bytes_;
  std::size_t granted_bytes_ = 0;
  std::list<Claim> granted_, waiting_;
  /// Set while any claim waits.
  EventLoop::Subscription overdue_timer_;
};

}  // namespace throng::proto
