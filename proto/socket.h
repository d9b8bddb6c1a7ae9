#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "proto/event_loop.h"

namespace throng::proto {

/// A ZeroMQ socket on the event loop. It never drops a message, and sending never blocks.
class Socket {
 public:
  /// `peer` is empty on a connecting socket.
  using Receiver = std::function<void(const std::string& peer, std::string_view bytes)>;

  /// The controller's end. Throws InputError if the endpoint cannot be bound.
  static Socket listen(EventLoop& loop, const std::string& endpoint, Receiver receiver);
  /// `on_change` is told when the connection is made, and when it is lost. Whatever had arrived
  /// before a loss is delivered first.
  static Socket connect(EventLoop& loop, const std::string& endpoint, Receiver receiver,
                        std::function<void(bool is_connected)> on_change);

  Socket(Socket&&) noexcept;
  Socket& operator=(Socket&&) = delete;
  ~Socket();

  /// False if the peer has gone.
  bool send(const std::string& peer, std::string_view bytes);
  /// The endpoint that was bound, with a wildcard port filled in.
  std::string endpoint() const;

 private:
  struct State;

  explicit Socket(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace throng::proto
