#pragma once

#include <chrono>
#include <functional>
#include <initializer_list>
#include <memory>

#include "proto/transport/descriptor.h"

namespace throng::proto {

/// A thread's event loop. It wraps Boost.Asio, whose headers are slow to compile. An
/// exception from a handler propagates out of `run`.
class EventLoop {
 public:
  using Handler = std::function<void()>;
  /// Keeps a watch or a timer active. Destroying the subscription cancels it.
  using Subscription = std::shared_ptr<void>;

  EventLoop();
  ~EventLoop();

  [[nodiscard]] Subscription when_readable(int descriptor, Handler handler);
  [[nodiscard]] Subscription after(std::chrono::nanoseconds delay, Handler handler);
  [[nodiscard]] Subscription every(std::chrono::nanoseconds period, Handler handler);
  [[nodiscard]] Subscription on_signals(std::initializer_list<int> signals, Handler handler);
  /// Has the loop call the handler soon, in the order of posting. Other threads may call only this.
  void post(Handler handler);

  void run_until(const std::function<bool()>& is_done);
  /// Runs the handlers that are ready or become ready within `time`. This suits a program that has
  /// its own main loop.
  void run_for(std::chrono::nanoseconds time);
  /// Runs until `stop` is called.
  void run() {
    run_until([this] { return stopped_; });
  }
  void stop() { stopped_ = true; }

 private:
  friend class WatchedDescriptor;
  struct Context;

  std::unique_ptr<Context> context_;
  bool stopped_ = false;
};

/// A descriptor that its owner waits for only some of the time. Destroying it cancels the waits.
class WatchedDescriptor {
 public:
  WatchedDescriptor(EventLoop& loop, Descriptor descriptor);

  int get() const;
  void once_readable(EventLoop::Handler handler);
  void once_writable(EventLoop::Handler handler);

 private:
  struct Source;

  std::shared_ptr<Source> source_;
};

}  // namespace throng::proto
