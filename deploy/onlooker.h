#pragma once

#include "base/time.h"
#include "proto/cluster.pb.h"
#include "proto/connection.h"
#include "proto/crowd.pb.h"

namespace throng::deploy {

/// The launcher's own client of a cluster. It reports when the cluster is up, updates the progress
/// line, and detects a controller that has stopped answering.
class Onlooker {
 public:
  /// How often `poll` must be called.
  static constexpr std::chrono::milliseconds period{250};

  Onlooker(proto::EventLoop& loop, const std::string& endpoint,
           const std::function<void(const proto::ClockStatus&)>& on_start);

  void look();
  /// Time is counted in polls, so that the controller does not time out while the machine sleeps.
  std::chrono::milliseconds silence() const { return period * unanswered_looks_; }

 private:
  using WallClock = std::chrono::steady_clock;

  void show(const proto::ClockStatus& clock);

  proto::Connection connection_;
  bool has_started_ = false;
  bool has_answered_ = false;
  bool is_asking_ = false;
  bool is_counting_ = false;
  int unanswered_looks_ = 0;
  WallClock::time_point last_shown_;
  Tick last_tick_ = 0;
};

}  // namespace throng::deploy
