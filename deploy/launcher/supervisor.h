#pragma once

#include "deploy/launcher/launcher.h"
#include "deploy/launcher/processes.h"
#include "deploy/launcher/run_endpoint.h"
#include "deploy/launcher/watchdog.h"
#include "deploy/scenario/hosts.h"

namespace throng::deploy {

/// Starts the processes of a stored run, and monitors them until the run ends. If one dies or
/// hangs, all are restarted, and the controller restores the run.
class Supervisor {
 public:
  /// A run is abandoned after this many failures in a row without progress.
  static constexpr int max_failures = 5;

  Supervisor(const RunDirectory& directory, const RunSettings& settings, Verbosity verbosity);

  /// Returns the exit status.
  int run(const std::function<void()>& on_start);

 private:
  using WallClock = std::chrono::steady_clock;

  void start();
  void on_cluster_started(const proto::ClockStatus& clock);
  std::string command(std::string_view client) const;
  void stop();
  void poll();
  void reap();
  void handle_exit(const Processes::Exit& ended);
  void recover(const std::string& cause, bool has_hung);
  void end(int status, const std::string& why = "");

  RunSettings settings_;
  Verbosity verbosity_;
  const RunDirectory& directory_;
  RunEndpoint endpoint_;
  std::vector<Host> placement_;
  proto::EventLoop loop_;
  proto::EventLoop::Subscription stop_signals_, hang_up_, child_signals_, poll_timer_, deadline_,
      recovery_timer_;
  Processes processes_;
  std::optional<Watchdog> watchdog_;
  /// The viewer is kept apart, because it outlasts restarts, and the run goes on without it.
  Processes window_;

  bool has_ever_started_ = false;
  /// When the current set of processes came up.
  std::optional<WallClock::time_point> started_at_;
  std::chrono::milliseconds stopped_for_{};
  /// The tick that the run had reached at the last failure.
  Tick reached_ = 0;
  int failures_ = 0;
  std::optional<WallClock::time_point> asked_to_stop_;
  bool has_controller_finished_ = false;
  std::optional<int> status_;
};

}  // namespace throng::deploy
