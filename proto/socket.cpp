#include "proto/socket.h"

#include <zmq.hpp>

#include <cstring>

#include "base/error.h"

namespace throng::proto {
namespace {

/// Any call of ZeroMQ's can be interrupted by a signal, even one that does not wait.
auto uninterrupted(const auto& call) {
  while (true) {
    try {
      return call();
    } catch (const zmq::error_t& error) {
      if (error.num() != EINTR) throw;
    }
  }
}

bool try_receive(zmq::socket_t& socket, zmq::message_t& frame) {
  return uninterrupted([&] { return socket.recv(frame, zmq::recv_flags::dontwait).has_value(); });
}

bool try_send(zmq::socket_t& socket, std::string_view bytes, zmq::send_flags flags) {
  return uninterrupted([&] {
    return socket.send(zmq::buffer(bytes), flags | zmq::send_flags::dontwait).has_value();
  });
}

}  // namespace

struct Socket::State {
  State(EventLoop& event_loop, zmq::socket_type type, Receiver receive)
      : loop(event_loop),
        is_router(type == zmq::socket_type::router),
        socket(context, type),
        receiver(std::move(receive)) {
    constexpr int farewell_ms = 1000;
    socket.set(zmq::sockopt::sndhwm, 0);
    socket.set(zmq::sockopt::rcvhwm, 0);
    // The controller's last words must get out. Nobody else has any.
    socket.set(zmq::sockopt::linger, is_router ? farewell_ms : 0);
    socket_watch = loop.when_readable(socket.get(zmq::sockopt::fd), [this] { drain(); });
    drain_soon();
  }

  // ZeroMQ's descriptor signals only a change, and a send can swallow that signal.
  void drain_soon() {
    if (!pending_drain) pending_drain = loop.after({}, [this] { drain(); });
  }

  void drain() {
    // In portions, so that a flood cannot starve the loop's timers and signals.
    constexpr int portion = 256;
    pending_drain = nullptr;
    for (int count = 0; count < portion; ++count) {
      if (!receive_one()) return;
    }
    drain_soon();
  }

  bool receive_one() {
    if ((uninterrupted([&] { return socket.get(zmq::sockopt::events); }) & ZMQ_POLLIN) == 0)
      return false;
    zmq::message_t frame;
    if (!try_receive(socket, frame)) return false;
    const std::string peer = is_router ? frame.to_string() : "";
    // The envelope is the last frame.
    while (frame.more() && try_receive(socket, frame)) {
    }
    receiver(peer, frame.to_string_view());
    return true;
  }

  void watch_connection(std::function<void(bool)> on_change) {
    constexpr const char* address = "inproc://monitor";
    zmq_socket_monitor(socket.handle(), address,
                       ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED);
    monitor = zmq::socket_t(context, zmq::socket_type::pair);
    monitor.set(zmq::sockopt::linger, 0);
    monitor.connect(address);
    const auto read_events = [this, on_change = std::move(on_change)] {
      for (zmq::message_t frame; try_receive(monitor, frame);) {
        if (!frame.more()) continue;  // The second frame repeats the address.
        std::uint16_t event = 0;
        std::memcpy(&event, frame.data(), sizeof event);
        while (event == ZMQ_EVENT_DISCONNECTED && receive_one()) {
        }
        on_change(event != ZMQ_EVENT_DISCONNECTED);
      }
    };
    monitor_watch = loop.when_readable(monitor.get(zmq::sockopt::fd), read_events);
    read_events();
  }

  EventLoop& loop;
  bool is_router;
  zmq::context_t context;
  zmq::socket_t socket;
  zmq::socket_t monitor;
  Receiver receiver;
  EventLoop::Subscription socket_watch, monitor_watch, pending_drain;
};

Socket::Socket(std::unique_ptr<State> state) : state_(std::move(state)) {}
Socket::Socket(Socket&&) noexcept = default;

Socket::~Socket() {
  // A monitor whose reader has closed would block ZeroMQ's thread.
  if (state_) zmq_socket_monitor(state_->socket.handle(), nullptr, 0);
}

Socket Socket::listen(EventLoop& loop, const std::string& endpoint, Receiver receiver) {
  auto state = std::make_unique<State>(loop, zmq::socket_type::router, std::move(receiver));
  state->socket.set(zmq::sockopt::router_mandatory, true);
  try {
    state->socket.bind(endpoint);
  } catch (const zmq::error_t& error) {
    throw InputError("cannot listen on {}: {}", endpoint, error.what());
  }
  return Socket(std::move(state));
}

Socket Socket::connect(EventLoop& loop, const std::string& endpoint, Receiver receiver,
                       std::function<void(bool)> on_change) {
  constexpr int retry_ms = 10;
  Socket result(std::make_unique<State>(loop, zmq::socket_type::dealer, std::move(receiver)));
  result.state_->socket.set(zmq::sockopt::reconnect_ivl, retry_ms);
  result.state_->watch_connection(std::move(on_change));
  try {
    result.state_->socket.connect(endpoint);
  } catch (const zmq::error_t& error) {
    throw InputError("cannot connect to {}: {}", endpoint, error.what());
  }
  return result;
}

bool Socket::send(const std::string& peer, std::string_view bytes) {
  state_->drain_soon();
  try {
    // With no high-water mark, a peer that takes nothing more is one that is disconnecting.
    return (!state_->is_router || try_send(state_->socket, peer, zmq::send_flags::sndmore)) &&
           try_send(state_->socket, bytes, zmq::send_flags::none);
  } catch (const zmq::error_t& error) {
    if (error.num() != EHOSTUNREACH) throw;
    return false;
  }
}

std::string Socket::endpoint() const {
  return state_->socket.get(zmq::sockopt::last_endpoint);
}

}  // namespace throng::proto
