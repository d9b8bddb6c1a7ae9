// Asio 1.74 needs <utility> first.
// clang-format off
#include <utility>
// clang-format on

#include "proto/transport/event_loop.h"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fcntl.h>

namespace throng::proto {
namespace {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;
using Stream = asio::posix::stream_descriptor;
using Callback = std::function<void(const ErrorCode&)>;

/// An Asio event source, and the handler to call each time it fires.
template <class Source>
struct Waiter {
  Source source;
  EventLoop::Handler handler;
};

/// `wait(source, callback)` starts one wait. A pending wait holds the waiter only weakly, so that
/// the subscription alone keeps it alive.
template <class Source, class Wait>
EventLoop::Subscription subscribe(const std::shared_ptr<Waiter<Source>>& waiter, Wait wait,
                                  bool repeats) {
  const std::weak_ptr weak = waiter;
  wait(waiter->source, [weak, wait, repeats](const ErrorCode& error, auto...) {
    const auto alive = weak.lock();
    if (error || !alive) return;
    if (repeats) subscribe(alive, wait, repeats);
    alive->handler();
  });
  return waiter;
}

EventLoop::Subscription start_timer(asio::io_context& io, std::chrono::nanoseconds delay,
                                    EventLoop::Handler handler, bool repeats) {
  using Timer = asio::steady_timer;
  const auto wait = [delay](Timer& timer, Callback callback) {
    timer.expires_after(delay);
    timer.async_wait(std::move(callback));
  };
  return subscribe(std::make_shared<Waiter<Timer>>(Timer(io), std::move(handler)), wait, repeats);
}

}  // namespace

struct EventLoop::Context {
  asio::io_context io{1};
  asio::executor_work_guard<asio::io_context::executor_type> work = asio::make_work_guard(io);
};

EventLoop::EventLoop() : context_(std::make_unique<Context>()) {}

EventLoop::~EventLoop() = default;

EventLoop::Subscription EventLoop::when_readable(int descriptor, Handler handler) {
  // The descriptor is duplicated, because Asio closes the one that it is given.
  Stream copy(context_->io, fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
  const auto wait = [](Stream& source, Callback callback) {
    source.async_wait(Stream::wait_read, std::move(callback));
  };
  return subscribe(std::make_shared<Waiter<Stream>>(std::move(copy), std::move(handler)), wait,
                   true);
}

EventLoop::Subscription EventLoop::after(std::chrono::nanoseconds delay, Handler handler) {
  return start_timer(context_->io, delay, std::move(handler), false);
}

EventLoop::Subscription EventLoop::every(std::chrono::nanoseconds period, Handler handler) {
  return start_timer(context_->io, period, std::move(handler), true);
}

EventLoop::Subscription EventLoop::on_signals(std::initializer_list<int> signals, Handler handler) {
  // The waiter is built in place, because a signal set cannot be moved.
  const std::shared_ptr<Waiter<asio::signal_set>> watch(
      new Waiter<asio::signal_set>{asio::signal_set(context_->io), std::move(handler)});
  for (const int signal : signals) {
    watch->source.add(signal);
  }
  const auto wait = [](asio::signal_set& source,
                       std::function<void(const ErrorCode&, int)> callback) {
    source.async_wait(std::move(callback));
  };
  return subscribe(watch, wait, true);
}

void EventLoop::post(Handler handler) {
  asio::post(context_->io, std::move(handler));
}

void EventLoop::run_until(const std::function<bool()>& is_done) {
  while (!is_done()) {
    context_->io.run_one();
  }
}

void EventLoop::run_for(std::chrono::nanoseconds time) {
  bool is_over = false;
  const Subscription timer = after(time, [&] { is_over = true; });
  run_until([&] { return is_over; });
  context_->io.poll();
}

struct WatchedDescriptor::Source : std::enable_shared_from_this<Source> {
  Source(asio::io_context& io, int descriptor) : stream(io, descriptor) {}

  void wait(Stream::wait_type event, EventLoop::Handler handler) {
    stream.async_wait(event, [weak = weak_from_this(), then = std::move(handler)](ErrorCode) {
      if (!weak.expired()) then();
    });
  }

  Stream stream;
};

WatchedDescriptor::WatchedDescriptor(EventLoop& loop, Descriptor descriptor)
    : source_(std::make_shared<Source>(loop.context_->io, descriptor.release())) {}

int WatchedDescriptor::get() const {
  return source_->stream.native_handle();
}

void WatchedDescriptor::once_readable(EventLoop::Handler handler) {
  source_->wait(Stream::wait_read, std::move(handler));
}

void WatchedDescriptor::once_writable(EventLoop::Handler handler) {
  source_->wait(Stream::wait_write, std::move(handler));
}

}  // namespace throng::proto
