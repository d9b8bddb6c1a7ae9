#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "proto/transport/event_loop.h"
#include "proto/transport/keys.h"

namespace throng::proto {

/// A ZeroMQ ROUTER socket on the event loop, behind a Relay. Sending never blocks, so the owner
/// must watch each peer's backlog. Input is bounded, so a fast sender has to wait.
class ServerSocket {
 public:
  /// A peer's name is unique to its connection.
  struct Handlers {
    std::function<void(const std::string& peer, Role, std::string_view bytes)> on_message;
    /// Called after the peer's last message.
    std::function<void(const std::string& peer)> on_close;
  };

  struct ReceiveLimits {
    /// A peer that sends a larger message is disconnected.
    std::size_t max_message_bytes = 0;
    /// The rate for all peers together. Each message counts 2000 extra bytes. 0 means no limit.
    double bytes_per_second = 0;
  };

  /// The socket has no endpoint until `bind` is called.
  ServerSocket(EventLoop& loop, const ReceiveLimits& limits, Handlers handlers);
  ~ServerSocket();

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
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace throng::proto
