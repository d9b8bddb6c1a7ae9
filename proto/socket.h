#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "proto/event_loop.h"
#include "proto/keys.h"

namespace throng::proto {

/// A ZeroMQ socket on the event loop. It never drops a message, and sending never blocks, so
/// whoever listens must watch each peer's backlog. What comes in is bounded: a sender that is ahead
/// waits.
class Socket {
 public:
  /// `peer` is empty on a connecting socket.
  using Receiver = std::function<void(const std::string& peer, Role, std::string_view bytes)>;

  enum class Link : std::uint8_t {
    made,
    lost,
    /// The other end wants a key, or another one, or none.
    refused,
  };

  struct Intake {
    /// Whoever sends more is disconnected.
    std::size_t largest_message = 0;
    /// For all peers together, with each message counting for 2000 more. 0 for no limit.
    double bytes_a_second = 0;
  };

  /// It has no endpoint until `bind`.
  static Socket listen(EventLoop& loop, const Intake& intake, Receiver receiver);
  /// It connects again by itself. Whatever had arrived before a loss is delivered first.
  static Socket connect(EventLoop& loop, const Address& address, Receiver receiver,
                        std::function<void(Link)> on_change);

  Socket(Socket&&) noexcept;
  Socket& operator=(Socket&&) = delete;
  ~Socket();

  /// With a keyring, only its keys are let in there. Returns the endpoint with a wildcard port
  /// filled in. Throws InputError.
  std::string bind(const std::string& endpoint, const Keyring* keyring);

  /// False if the peer has gone.
  bool send(const std::string& peer, std::string bytes);
  /// The memory that is held for a peer who has yet to read it.
  std::size_t backlog(const std::string& peer) const;
  /// Finds out by sending `probe`, unless something else is waiting for the peer.
  bool has_gone(const std::string& peer, const std::string& probe) {
    return backlog(peer) == 0 && !send(peer, probe);
  }

 private:
  struct State;

  explicit Socket(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace throng::proto
