#include "proto/reception.h"

namespace throng::proto {
namespace {

constexpr double share_for_clients = 0.03;
constexpr double longest_burst = 0.1;
/// After this long without a grant, the clock is paused or has time to spare.
constexpr std::chrono::milliseconds lull{250};

}  // namespace

Reception::Reception(EventLoop& loop) : loop_(loop), allowance_(share_for_clients, longest_burst) {}

void Reception::admit(std::uint64_t client, std::function<void()> deal) {
  waiting_[client].push_back(std::move(deal));
  if (!next_turn_) serve_next();
}

void Reception::serve_next() {
  next_turn_ = nullptr;
  if (waiting_.empty()) return;
  const Allowance::Time start = std::chrono::steady_clock::now();
  const Allowance::Duration until_lull = last_grant_ + lull - start;
  const bool is_lull = until_lull.count() <= 0;
  const Allowance::Duration wait = std::min(until_lull, allowance_.time_until_free(start));
  // The next turn always goes through the loop, so that a grant can run between any two requests.
  next_turn_ = loop_.after(wait, [this] { serve_next(); });
  if (wait.count() > 0) return;

  auto turn = waiting_.upper_bound(last_served_);
  if (turn == waiting_.end()) turn = waiting_.begin();
  last_served_ = turn->first;
  const std::function<void()> deal = std::move(turn->second.front());
  turn->second.pop_front();
  if (turn->second.empty()) waiting_.erase(turn);
  deal();
  if (!is_lull) allowance_.spend_time_since(start);
}

}  // namespace throng::proto
