#include "proto/transport/input_budget.h"

namespace throng::proto {

EventLoop::Subscription InputBudget::claim(std::size_t bytes, EventLoop::Handler on_granted,
                                           EventLoop::Handler on_overdue) {
  const auto entry =
      waiting_.insert(waiting_.end(), {bytes, std::move(on_granted), std::move(on_overdue)});
  grant_what_fits();
  const auto release = [this, entry](Claim* ended) {
    if (ended->granted_at) granted_bytes_ -= ended->bytes;
    (ended->granted_at ? granted_ : waiting_).erase(entry);
    grant_what_fits();
  };
  return {&*entry, release};
}

void InputBudget::grant_what_fits() {
  while (!waiting_.empty() && granted_bytes_ + waiting_.front().bytes <= bytes_) {
    granted_.splice(granted_.end(), waiting_, waiting_.begin());
    Claim& granted = granted_.back();
    granted_bytes_ += granted.bytes;
    granted.granted_at = std::chrono::steady_clock::now();
    granted.on_granted();
  }
  if (waiting_.empty()) {
    overdue_timer_ = nullptr;
  } else if (!overdue_timer_) {
    overdue_timer_ = loop_.every(std::chrono::milliseconds(100), [this] { report_overdue(); });
  }
}

void InputBudget::report_overdue() {
  const auto deadline = std::chrono::steady_clock::now() - grace_period;
  for (auto next = granted_.begin();
       next != granted_.end() && *next->granted_at < deadline && !waiting_.empty();) {
    // The handler is copied, because it may end its claim.
    const EventLoop::Handler on_overdue = (next++)->on_overdue;
    on_overdue();
  }
}

}  // namespace throng::proto
