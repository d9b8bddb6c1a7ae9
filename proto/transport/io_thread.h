#pragma once

#include <list>
#include <thread>

#include "proto/transport/connector.h"
#include "proto/transport/listener.h"

namespace throng::proto {

/// The thread that moves a socket's bytes, so that handshakes and large messages go on while the
/// process computes. It shares nothing with its owner but each link's status.
class IoThread {
 public:
  /// What lives on the thread.
  struct State {
    EventLoop& loop;
    LinkSet links;
    std::list<Listener> listeners;
    std::optional<Connector> connector;
  };

  /// Both handlers are called on the thread, which ends after a failure.
  IoThread(LinkSet::Side side, std::size_t max_message_bytes, std::function<void(Delivery)> deliver,
           std::function<void(std::exception_ptr)> on_failure);
  /// A server first waits up to a second for its last messages to be sent.
  ~IoThread();

  /// Runs `task(state)` on the thread, after the tasks that were posted before it.
  void post(auto task) {
    loop_.post([this, task = std::move(task)]() mutable { task(state_); });
  }

 private:
  void run(LinkSet::Side side);

  EventLoop loop_;
  State state_;
  std::thread thread_;
};

}  // namespace throng::proto
