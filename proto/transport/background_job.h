#pragma once

#include <future>

#include "proto/transport/event_loop.h"

namespace throng::proto {

/// Runs one job at a time on another thread, so that the event loop never waits for a disk.
class BackgroundJob {
 public:
  explicit BackgroundJob(EventLoop& loop);
  /// Waits for the running job, but does not call its continuation.
  ~BackgroundJob();

  bool is_running() const { return result_.valid(); }
  /// The loop calls `then` after `work`. If `work` throws, the loop rethrows the exception instead.
  void start(std::function<void()> work, EventLoop::Handler then);

 private:
  void finish();

  int done_fd_;
  std::future<void> result_;
  EventLoop::Handler then_;
  EventLoop::Subscription watch_;
};

}  // namespace throng::proto
