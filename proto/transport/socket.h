#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "proto/transport/event_loop.h"
#include "proto/transport/keys.h"

namespace throng::proto {

/// A ZeroMQ socket on the event loop. It never drops a message and sending never blocks, so a
/// listener must watch each peer's backlog. The input queue is bounded, so a fast sender has to
/// wait.
class Socket {
 public:
  /// `peer` is empty on a connecting socket.
  using Receiver = std::function<void(const std::string& peer, Role, std::string_view bytes)>;

  enum class LinkEvent : std::uint8_t {
    connected,
    lost,
    /// The other end rejected the key, needs a key, or takes no key.
    refused,
  };

  struct ReceiveLimits {
    /// A peer that sends a larger message is disconnected.
    std::size_t max_message_bytes = 0;
    /// The rate for all peers together. Each message counts 2000 extra bytes. 0 means no limit.
    double bytes_per_second = 0;
  };

  /// The socket has no endpoint until `bind` is called.
  static Socket listen(EventLoop& loop, const ReceiveLimits& limits, Receiver receiver);
  /// The socket reconnects by itself. Messages that arrived before a loss are delivered first.
  static Socket connect(EventLoop& loop, const Address& address, Receiver receiver,
                        std::function<void(LinkEvent)> on_change);

  Socket(Socket&&) noexcept;
  ~Socket();

  /// With a keyring, the endpoint accepts only its keys. Returns the endpoint with a wildcard port
  /// filled in. Throws InputError.
  std::string bind(const std::string& endpoint, const Keyring* keyring);

  /// Returns false if the peer has disconnected.
  bool send(const std::string& peer, std::string bytes);
  /// Returns the bytes that are queued for a peer to read.
  std::size_t backlog(const std::string& peer) const;
  /// Tests the connection by sending `probe`. A peer with a backlog counts as connected.
  bool is_disconnected(const std::string& peer, const std::string& probe) {
    return backlog(peer) == 0 && !send(peer, probe);
  }

 private:
  struct State;

  explicit Socket(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace throng::proto
