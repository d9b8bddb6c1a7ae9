#pragma once

// Non-blocking calls on a ZeroMQ socket, for the two kinds of socket in this folder.

#include <zmq.hpp>

namespace throng::proto {

/// A signal can interrupt any ZeroMQ call, even a non-blocking one.
auto retry_on_eintr(const auto& call) {
  while (true) {
    try {
      return call();
    } catch (const zmq::error_t& error) {
      if (error.num() != EINTR) throw;
    }
  }
}

inline bool try_receive(zmq::socket_t& socket, zmq::message_t& frame) {
  return retry_on_eintr([&] { return socket.recv(frame, zmq::recv_flags::dontwait).has_value(); });
}

inline bool try_send(zmq::socket_t& socket, zmq::message_t frame, bool is_last) {
  const auto flags =
      zmq::send_flags::dontwait | (is_last ? zmq::send_flags::none : zmq::send_flags::sndmore);
  return retry_on_eintr([&] { return socket.send(frame, flags).has_value(); });
}

/// Messages are read in batches, so that a flood cannot starve the loop's timers and signals.
inline constexpr int receive_batch_size = 256;

// The statuses with which a handshake ends (ZAP, RFC 27).
inline constexpr int status_admitted = 200;
inline constexpr int status_denied = 400;
inline constexpr int status_full = 500;

}  // namespace throng::proto
