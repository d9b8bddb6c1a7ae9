#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "proto/transport/event_loop.h"
#include "proto/transport/keys.h"

namespace throng::proto {

/// A socket on the event loop that speaks ZeroMQ's protocol, as a ROUTER if it listens and as a
/// DEALER if it connects. Sending never blocks, so a listener must watch each peer's backlog. Input
/// is bounded, so a fast sender has to wait. Peers take turns to be heard.
class Socket {
 public:
  /// A peer's name is unique to its connection.
  using PeerHandler = std::function<void(const std::string& peer)>;

  struct Handlers {
    std::function<void(const std::string& peer, Role, std::string_view bytes)> on_message;
    PeerHandler on_open = [](const std::string&) {};
    /// Called after all the peer's messages.
    PeerHandler on_close = [](const std::string&) {};
    /// On a connecting socket: the other end will not have it, and it has stopped trying.
    std::function<void(const Error&)> on_refused = [](const Error&) {};
  };

  struct ReceiveLimits {
    /// A peer that sends a larger message is disconnected.
    std::size_t max_message_bytes = 0;
    /// The rate for all peers together. Each message counts 2000 extra bytes. 0 means no limit.
    double bytes_per_second = 0;
  };

  /// The socket has no endpoint until `bind` is called.
  static Socket listen(EventLoop& loop, const ReceiveLimits& limits, Handlers handlers);
  /// The socket reconnects by itself, each time to a new peer. Throws InputError.
  static Socket connect(EventLoop& loop, const Address& address, Handlers handlers);

  Socket(Socket&&) noexcept;
  ~Socket();

  /// With a keyring the endpoint admits only its keys, and without one only this process's user.
  /// Returns the endpoint with any wildcard filled in. Throws InputError.
  std::string bind(const std::string& endpoint, const Keyring* keyring);

  bool is_connected(const std::string& peer) const;
  /// Does nothing if the peer has disconnected.
  void send(const std::string& peer, std::string bytes);
  /// Returns the bytes that are queued for a peer to read.
  std::size_t backlog(const std::string& peer) const;
  /// Frees a peer from the limits on memory that all peers share, so that no other can hold it up
  /// or have it disconnected.
  void exempt(const std::string& peer);

 private:
  class State;

  explicit Socket(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace throng::proto
