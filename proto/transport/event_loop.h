#pragma once

#include <chrono>
#include <functional>
#include <initializer_list>
#include <memory>

namespace throng::proto {

/// A process's single event loop. It wraps Boost.Asio, whose headers are slow to compile. An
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
  struct Context;

  std::unique_ptr<Context> context_;
  bool stopped_ = false;
};

}  // namespace throng::proto
