#include "proto/transport/socket.h"

#include <zmq.hpp>

#include <atomic>
#include <cstring>
#include <unordered_map>

#include "base/error.h"
#include "proto/transport/discovery.h"
#include "proto/transport/token_bucket.h"

namespace throng::proto {
namespace {

using Backlog = std::shared_ptr<std::atomic<std::size_t>>;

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

bool try_receive(zmq::socket_t& socket, zmq::message_t& frame) {
  return retry_on_eintr([&] { return socket.recv(frame, zmq::recv_flags::dontwait).has_value(); });
}

bool try_send(zmq::socket_t& socket, zmq::message_t frame, bool is_last) {
  const auto flags =
      zmq::send_flags::dontwait | (is_last ? zmq::send_flags::none : zmq::send_flags::sndmore);
  return retry_on_eintr([&] { return socket.send(frame, flags).has_value(); });
}

/// Returns a frame that counts towards `backlog` until ZeroMQ has sent or dropped it.
zmq::message_t counted_frame(std::string bytes, const Backlog& backlog) {
  struct Counted {
    std::string bytes;
    Backlog backlog;

    std::size_t cost() const {
      constexpr std::size_t overhead_bytes = 256;
      return bytes.size() + overhead_bytes;
    }
  };
  auto* counted = new Counted{std::move(bytes), backlog};
  *backlog += counted->cost();
  const auto release = [](void*, void* hint) {
    const std::unique_ptr<Counted> sent(static_cast<Counted*>(hint));
    *sent->backlog -= sent->cost();
  };
  return {counted->bytes.data(), counted->bytes.size(), +release, counted};
}

}  // namespace

struct Socket::State {
  State(EventLoop& event_loop, zmq::socket_type type, Receiver receive)
      : loop(event_loop),
        is_router(type == zmq::socket_type::router),
        socket(context, type),
        receiver(std::move(receive)) {
    constexpr int linger_ms = 1000;
    socket.set(zmq::sockopt::sndhwm, 0);
    // The controller's final messages must be delivered. Connecting sockets have none.
    socket.set(zmq::sockopt::linger, is_router ? linger_ms : 0);
    // Keep-alives detect a vanished machine after 90 s.
    socket.set(zmq::sockopt::tcp_keepalive, 1);
    socket.set(zmq::sockopt::tcp_keepalive_idle, 30);
    socket.set(zmq::sockopt::tcp_keepalive_intvl, 10);
    socket.set(zmq::sockopt::tcp_keepalive_cnt, 6);
    socket_watch = loop.when_readable(socket.get(zmq::sockopt::fd), [this] { drain(); });
    drain_soon();
  }

  // ZeroMQ's descriptor is edge-triggered, and a send can swallow the edge.
  void drain_soon() {
    if (!pending_drain) pending_drain = loop.after({}, [this] { drain(); });
  }

  void drain() {
    // Messages are read in batches, so that a flood cannot starve the loop's timers and signals.
    constexpr int batch_size = 256;
    pending_drain = nullptr;
    for (int count = 0; count < batch_size; ++count) {
      if (defer_if_rate_limited() || !receive_one()) return;
    }
    drain_soon();
  }

  bool defer_if_rate_limited() {
    const TokenBucket::Duration delay =
        rate_limiter ? rate_limiter->time_until_available() : TokenBucket::Duration();
    if (delay.count() == 0) return false;
    // Reading the events clears the descriptor, which would otherwise wake the loop again.
    retry_on_eintr([&] { return socket.get(zmq::sockopt::events); });
    pending_drain = loop.after(delay, [this] { drain(); });
    return true;
  }

  bool receive_one() {
    zmq::message_t frame;
    if (!try_receive(socket, frame)) return false;
    const std::string peer = is_router ? frame.to_string() : "";
    // The envelope is the last frame.
    while (frame.more() && try_receive(socket, frame)) {
    }
    constexpr double message_overhead_bytes = 2000;
    if (rate_limiter)
      rate_limiter->spend(message_overhead_bytes + static_cast<double>(frame.size()));
    Role role = LOCAL;
    if (const char* name = zap_socket ? zmq_msg_gets(frame.handle(), "User-Id") : nullptr)
      Role_Parse(name, &role);
    receiver(peer, role, frame.to_string_view());
    return true;
  }

  /// Answers ZeroMQ's authentication requests (ZAP, RFC 27).
  void start_authentication() {
    zap_socket = zmq::socket_t(context, zmq::socket_type::rep);
    zap_socket.set(zmq::sockopt::linger, 0);
    zap_socket.bind("inproc://zeromq.zap.01");
    const auto answer_all = [this] {
      std::vector<std::string> request;
      for (zmq::message_t frame; try_receive(zap_socket, frame);) {
        request.push_back(frame.to_string());
        if (!frame.more()) answer_zap_request(std::exchange(request, {}));
      }
    };
    zap_watch = loop.when_readable(zap_socket.get(zmq::sockopt::fd), answer_all);
    answer_all();
  }

  void answer_zap_request(const std::vector<std::string>& request) {
    constexpr std::size_t key_size = 32;
    std::array<char, key_size * 5 / 4 + 1> key{};
    if (request.back().size() == key_size) {
      zmq_z85_encode(key.data(), reinterpret_cast<const std::uint8_t*>(request.back().data()),
                     key_size);
    }
    const auto known = roles.find(key.data());
    const std::string role = known != roles.end() ? Role_Name(known->second) : "";
    const char* status = known != roles.end() ? "200" : "400";
    const std::array<std::string, 6> reply{"1.0", request.at(1), status, "", role, ""};
    for (const std::string& part : reply) {
      try_send(zap_socket, zmq::message_t(part), &part == &reply.back());
    }
  }

  void watch_connection(std::function<void(LinkEvent)> on_change) {
    constexpr const char* address = "inproc://monitor";
    zmq_socket_monitor(socket.handle(), address,
                       ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED |
                           ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL |
                           ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL);
    monitor = zmq::socket_t(context, zmq::socket_type::pair);
    monitor.set(zmq::sockopt::linger, 0);
    monitor.connect(address);
    const auto read_events = [this, on_change = std::move(on_change)] {
      for (zmq::message_t frame; try_receive(monitor, frame);) {
        if (!frame.more()) continue;  // The second frame repeats the address.
        std::uint16_t event = 0;
        std::memcpy(&event, frame.data(), sizeof event);
        if (const auto link = link_event_for(event)) on_change(*link);
      }
    };
    monitor_watch = loop.when_readable(monitor.get(zmq::sockopt::fd), read_events);
    read_events();
  }

  std::optional<LinkEvent> link_event_for(std::uint16_t event) {
    // A server with an unexpected key just hangs up. So does a dying server, but only once.
    constexpr int max_hang_ups = 10;
    if (event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
      is_connected = true;
      hang_ups = 0;
      return LinkEvent::connected;
    }
    if (event == ZMQ_EVENT_DISCONNECTED) {
      while (is_connected && receive_one()) {
      }
      return std::exchange(is_connected, false) ? std::optional(LinkEvent::lost) : std::nullopt;
    }
    if (event == ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL && ++hang_ups < max_hang_ups)
      return std::nullopt;
    return LinkEvent::refused;
  }

  const Backlog& backlog_of(const std::string& peer) {
    if (backlogs.size() > backlogs_before_sweep) {
      std::erase_if(backlogs, [](const auto& entry) { return *entry.second == 0; });
      backlogs_before_sweep = 2 * backlogs.size() + 256;
    }
    Backlog& backlog = backlogs[peer];
    if (!backlog) backlog = std::make_shared<Backlog::element_type>(0);
    return backlog;
  }

  EventLoop& loop;
  bool is_router;
  zmq::context_t context;
  zmq::socket_t socket, monitor, zap_socket;
  Receiver receiver;
  std::optional<TokenBucket> rate_limiter;
  std::map<std::string, Role> roles;
  std::unordered_map<std::string, Backlog> backlogs;
  std::size_t backlogs_before_sweep = 0;
  bool is_connected = false;
  int hang_ups = 0;
  EventLoop::Subscription socket_watch, monitor_watch, zap_watch, pending_drain;
};

Socket::Socket(std::unique_ptr<State> state) : state_(std::move(state)) {}
Socket::Socket(Socket&&) noexcept = default;

Socket::~Socket() {
  // A monitor whose reader has closed would block ZeroMQ's thread.
  if (state_) zmq_socket_monitor(state_->socket.handle(), nullptr, 0);
}

Socket Socket::listen(EventLoop& loop, const ReceiveLimits& limits, Receiver receiver) {
  constexpr int max_unread_messages = 128;
  auto state = std::make_unique<State>(loop, zmq::socket_type::router, std::move(receiver));
  state->socket.set(zmq::sockopt::router_mandatory, true);
  state->socket.set(zmq::sockopt::rcvhwm, max_unread_messages);
  state->socket.set(zmq::sockopt::maxmsgsize, static_cast<std::int64_t>(limits.max_message_bytes));
  if (limits.bytes_per_second > 0)
    state->rate_limiter.emplace(limits.bytes_per_second, limits.bytes_per_second);
  return Socket(std::move(state));
}

// An endpoint keeps the options that the socket had when it was bound.
std::string Socket::bind(const std::string& endpoint, const Keyring* keyring) {
  zmq::socket_t& socket = state_->socket;
  if (keyring != nullptr) {
    state_->roles = keyring->roles;
    if (!state_->zap_socket) state_->start_authentication();
    socket.set(zmq::sockopt::curve_secretkey, keyring->key_pair.secret_key);
  }
  socket.set(zmq::sockopt::curve_server, keyring != nullptr);
  try {
    socket.bind(host_of(endpoint) == "localhost" ? with_host(endpoint, "127.0.0.1") : endpoint);
  } catch (const zmq::error_t& error) {
    throw InputError("cannot listen on {}: {}", endpoint, error.what());
  }
  state_->drain_soon();
  return socket.get(zmq::sockopt::last_endpoint);
}

Socket Socket::connect(EventLoop& loop, const Address& address, Receiver receiver,
                       std::function<void(LinkEvent)> on_change) {
  constexpr int retry_ms = 10;
  Socket result(std::make_unique<State>(loop, zmq::socket_type::dealer, std::move(receiver)));
  zmq::socket_t& socket = result.state_->socket;
  socket.set(zmq::sockopt::reconnect_ivl, retry_ms);
  if (address.key) {
    socket.set(zmq::sockopt::curve_serverkey, address.key->server_key);
    socket.set(zmq::sockopt::curve_publickey, address.key->public_key);
    socket.set(zmq::sockopt::curve_secretkey, address.key->secret_key);
  }
  result.state_->watch_connection(std::move(on_change));
  try {
    socket.connect(address.endpoint);
  } catch (const zmq::error_t& error) {
    throw InputError("cannot connect to {}: {}", address.endpoint, error.what());
  }
  return result;
}

bool Socket::send(const std::string& peer, std::string bytes) {
  state_->drain_soon();
  try {
    // There is no high-water mark, so a send fails only if the peer is disconnecting.
    return (!state_->is_router || try_send(state_->socket, zmq::message_t(peer), false)) &&
           try_send(state_->socket, counted_frame(std::move(bytes), state_->backlog_of(peer)),
                    true);
  } catch (const zmq::error_t& error) {
    if (error.num() != EHOSTUNREACH) throw;
    return false;
  }
}

std::size_t Socket::backlog(const std::string& peer) const {
  const auto found = state_->backlogs.find(peer);
  return found == state_->backlogs.end() ? 0 : found->second->load();
}

}  // namespace throng::proto
