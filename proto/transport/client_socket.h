#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "proto/transport/event_loop.h"
#include "proto/transport/keys.h"

namespace throng::proto {

/// A ZeroMQ DEALER socket on the event loop. It never drops a message, sending never blocks, and it
/// reconnects by itself.
class ClientSocket {
 public:
  struct Handlers {
    std::function<void(std::string_view bytes)> on_message;
    EventLoop::Handler on_connected;
    /// Messages that arrived before the loss are delivered first.
    EventLoop::Handler on_lost;
    std::function<void(const Error&)> on_refused;
  };

  /// Throws InputError.
  ClientSocket(EventLoop& loop, const Address& address, Handlers handlers);
  ~ClientSocket();

  void send(std::string_view bytes);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace throng::proto
