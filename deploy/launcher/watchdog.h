#pragma once

#include "base/time.h"
#include "proto/cluster.pb.h"
#include "proto/crowd.pb.h"
#include "proto/transport/connection.h"

namespace throng::deploy {

/// The launcher's own client of a cluster. It reports when the cluster is up, updates the progress
/// line, and detects a controller that has stopped answering.
class Watchdog {
 public:
  /// How often `poll` must be called.
  static constexpr std::chrono::milliseconds period{250};

  Watchdog(proto::EventLoop& loop, const std::string& endpoint,
           const std::function<void(const proto::ClockStatus&)>& on_start);

  void poll();
  /// Time is counted in polls, so that the controller does not time out while the machine sleeps.
  std::chrono::milliseconds silence() const { return period * unanswered_polls_; }

 private:
  using WallClock = std::chrono::steady_clock;

  void show(const proto::ClockStatus& clock);

  proto::Connection connection_;
  bool has_started_ = false;
  bool has_answered_ = false;
  bool is_poll_pending_ = false;
  bool is_census_pending_ = false;
  int unanswered_polls_ = 0;
  WallClock::time_point last_shown_;
  Tick last_tick_ = 0;
};

}  // namespace throng::deploy
