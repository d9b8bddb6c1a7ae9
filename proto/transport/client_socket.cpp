#include "proto/transport/client_socket.h"

#include <cstring>

#include "proto/message.h"
#include "proto/transport/endpoint.h"
#include "proto/transport/zeromq_calls.h"

namespace throng::proto {

struct ClientSocket::State {
  // ZeroMQ's descriptor is edge-triggered, and a send can swallow the edge.
  void drain_soon() {
    if (!pending_drain) pending_drain = loop.after({}, [this] { drain(); });
  }

  void drain() {
    pending_drain = nullptr;
    for (int count = 0; count < receive_batch_size; ++count) {
      if (!receive_one()) return;
    }
    drain_soon();
  }

  bool receive_one() {
    zmq::message_t frame;
    if (!try_receive(socket, frame)) return false;
    while (frame.more() && try_receive(socket, frame)) {
    }
    handlers.on_message(frame.to_string_view());
    return true;
  }

  void watch_connection() {
    constexpr const char* name = "inproc://monitor";
    zmq_socket_monitor(socket.handle(), name,
                       ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED |
                           ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL |
                           ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL);
    monitor.set(zmq::sockopt::linger, 0);
    monitor.connect(name);
    const auto read_events = [this] {
      for (zmq::message_t frame; try_receive(monitor, frame);) {
        if (!frame.more()) continue;  // The second frame repeats the address.
        std::uint16_t event = 0;
        int value = 0;
        std::memcpy(&event, frame.data(), sizeof event);
        std::memcpy(&value, frame.data<char>() + sizeof event, sizeof value);
        report(event, value);
      }
    };
    monitor_watch = loop.when_readable(monitor.get(zmq::sockopt::fd), read_events);
    read_events();
  }

  void report(std::uint16_t event, int value) {
    // A server with an unexpected key just hangs up. So does a dying server, but only once.
    constexpr int max_hang_ups = 10;
    if (event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
      is_connected = true;
      hang_ups = 0;
      handlers.on_connected();
    } else if (event == ZMQ_EVENT_DISCONNECTED) {
      while (is_connected && receive_one()) {
      }
      if (std::exchange(is_connected, false)) handlers.on_lost();
    } else if (event != ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL || ++hang_ups >= max_hang_ups) {
      handlers.on_refused(explain(event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH ? value : 0));
    }
  }

  Error explain(int status) const {
    const auto error = [&](Error::Code code, const char* why) {
      return make_error(code, address.endpoint + why);
    };
    if (status == status_full) return error(Error::BUSY, " has too many connections");
    if (address.key) return error(Error::FORBIDDEN, " does not take this key");
    return error(
        Error::FORBIDDEN,
        status == status_denied
            ? " belongs to another user, who can let you in by starting the run with --keys"
            : " takes only keys; give yours with --key FILE");
  }

  EventLoop& loop;
  Address address;
  Handlers handlers;
  zmq::context_t context{};
  zmq::socket_t socket{context, zmq::socket_type::dealer};
  zmq::socket_t monitor{context, zmq::socket_type::pair};
  bool is_connected = false;
  int hang_ups = 0;
  EventLoop::Subscription socket_watch, monitor_watch, pending_drain;
};

ClientSocket::ClientSocket(EventLoop& loop, const Address& address, Handlers handlers)
    : state_(new State{loop, address, std::move(handlers)}) {
  constexpr int retry_ms = 10;
  if (is_closed_to_user(address.endpoint))
    throw InputError("{} belongs to another user, and is closed to you", address.endpoint);
  zmq::socket_t& socket = state_->socket;
  socket.set(zmq::sockopt::sndhwm, 0);
  socket.set(zmq::sockopt::linger, 0);
  socket.set(zmq::sockopt::reconnect_ivl, retry_ms);
  // Protocol Buffers parses nothing larger.
  socket.set(zmq::sockopt::maxmsgsize, std::int64_t{INT32_MAX});
  socket.set(zmq::sockopt::tcp_keepalive, 1);
  socket.set(zmq::sockopt::tcp_keepalive_idle, keep_alive.idle_seconds);
  socket.set(zmq::sockopt::tcp_keepalive_intvl, keep_alive.interval_seconds);
  socket.set(zmq::sockopt::tcp_keepalive_cnt, keep_alive.probes);
  if (address.key) {
    socket.set(zmq::sockopt::curve_serverkey, address.key->server_key);
    socket.set(zmq::sockopt::curve_publickey, address.key->public_key);
    socket.set(zmq::sockopt::curve_secretkey, address.key->secret_key);
  }
  state_->socket_watch =
      loop.when_readable(socket.get(zmq::sockopt::fd), [this] { state_->drain(); });
  state_->drain_soon();
  state_->watch_connection();
  try {
    socket.connect(address.endpoint);
  } catch (const zmq::error_t& error) {
    throw InputError("cannot connect to {}: {}", address.endpoint, error.what());
  }
}

ClientSocket::~ClientSocket() {
  // A monitor whose reader has closed would block ZeroMQ's thread.
  zmq_socket_monitor(state_->socket.handle(), nullptr, 0);
}

void ClientSocket::send(std::string_view bytes) {
  state_->drain_soon();
  try_send(state_->socket, zmq::message_t(bytes), true);
}

}  // namespace throng::proto
