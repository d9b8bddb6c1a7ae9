#pragma once

#include <future>

#include "proto/event_loop.h"

namespace throng::proto {

/// Does one thing at a time on another thread, so that the loop need not wait for a disk.
class BackgroundJob {
 public:
  explicit BackgroundJob(EventLoop& loop);
  BackgroundJob(const BackgroundJob&) = delete;
  BackgroundJob& operator=(const BackgroundJob&) = delete;
  /// Waits for the work, but does not go on to what was to follow.
  ~BackgroundJob();

  bool is_running() const { return result_.valid(); }
  /// `then` is called from the loop. What `work` throws leaves through the loop instead.
  void start(std::function<void()> work, EventLoop::Handler then);

 private:
  void finish();

  int done_signal_;
  std::future<void> result_;
  EventLoop::Handler then_;
  EventLoop::Subscription watch_;
};

}  // namespace throng::proto
