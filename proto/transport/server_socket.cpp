#include "proto/transport/server_socket.h"

#include <mutex>
#include <unordered_map>

#include "base/error.h"
#include "proto/transport/endpoint.h"
#include "proto/transport/peer_user.h"
#include "proto/transport/relay.h"
#include "proto/transport/token_bucket.h"
#include "proto/transport/zeromq_calls.h"

namespace throng::proto {
namespace {

/// Returns a frame that counts towards `backlog` until ZeroMQ has sent or dropped it.
zmq::message_t counted_frame(std::string bytes, const std::shared_ptr<Relay::Backlog>& backlog) {
  struct Counted {
    std::string bytes;
    std::shared_ptr<Relay::Backlog> backlog;

    std::size_t cost() const {
      constexpr std::size_t overhead_bytes = 256;
      return bytes.size() + overhead_bytes;
    }
  };
  auto* counted = new Counted{std::move(bytes), backlog};
  backlog->bytes += counted->cost();
  if (counted->cost() > backlog->largest_message) backlog->largest_message = counted->cost();
  const auto release = [](void*, void* hint) {
    const std::unique_ptr<Counted> sent(static_cast<Counted*>(hint));
    sent->backlog->bytes -= sent->cost();
  };
  return {counted->bytes.data(), counted->bytes.size(), +release, counted};
}

/// Otherwise each small frame can keep a whole read buffer alive, at no charge.
zmq::context_t context_that_copies_input() {
  constexpr int zero_copy_option = 10;  // zmq.h names this only for the draft API.
  zmq::context_t context;
  zmq_ctx_set(context.handle(), zero_copy_option, 0);
  return context;
}

int status_of(Relay::Admission admission) {
  if (admission == Relay::Admission::admitted) return status_admitted;
  return admission == Relay::Admission::full ? status_full : status_denied;
}

std::array<std::string, 6> zap_reply_to(const std::vector<std::string>& request,
                                        const Keyring& keyring) {
  constexpr std::size_t key_size = 32;
  std::string status = request.at(2);
  std::string role = Role_Name(LOCAL);
  if (request.at(5) != "NULL") {
    std::array<char, key_size * 5 / 4 + 1> key{};
    if (request.back().size() == key_size) {
      zmq_z85_encode(key.data(), reinterpret_cast<const std::uint8_t*>(request.back().data()),
                     key_size);
    }
    const auto known = keyring.roles.find(key.data());
    if (known == keyring.roles.end()) status = std::to_string(status_denied);
    role = known == keyring.roles.end() ? "" : Role_Name(known->second);
  }
  return {"1.0", request.at(1), status, "", role, ""};
}

std::string_view property_of(zmq::message_t& frame, const char* name) {
  const char* value = zmq_msg_gets(frame.handle(), name);
  return value != nullptr ? value : "";
}

}  // namespace

struct ServerSocket::State {
  struct Peer {
    Relay::Peer relayed;
    /// A REQ socket expects an empty part before each reply.
    bool needs_delimiter = false;
  };

  State(EventLoop& event_loop, const ReceiveLimits& limits, Handlers owner)
      : loop(event_loop), handlers(std::move(owner)) {
    constexpr int max_unread_messages = 128;
    constexpr int never_ms = 1 << 29;
    router.set(zmq::sockopt::sndhwm, 0);
    router.set(zmq::sockopt::rcvhwm, max_unread_messages);
    router.set(zmq::sockopt::linger, 0);
    // With -1, ZeroMQ would drop a lost peer's queue even in the middle of a message, and abort.
    router.set(zmq::sockopt::reconnect_ivl, never_ms);
    if (limits.bytes_per_second > 0)
      rate_limiter.emplace(limits.bytes_per_second, limits.bytes_per_second);
    router_watch = loop.when_readable(router.get(zmq::sockopt::fd), [this] { drain(); });
    zap_socket.set(zmq::sockopt::linger, 0);
    zap_socket.bind("inproc://zeromq.zap.01");
    const int zap_descriptor = zap_socket.get(zmq::sockopt::fd);
    const auto fail = [this](const std::exception_ptr& error) {
      post_to_owner([error] { std::rethrow_exception(error); });
    };
    relay.emplace(limits.max_message_bytes,
                  Relay::Handlers{std::bind_front(&State::attach, this),
                                  std::bind_front(&State::detach, this), fail});
    tell_relay(&Relay::watch, zap_descriptor, [this] { authenticate(); });
    check_timer = loop.every(Relay::check_period, [this] { tell_relay(&Relay::close_stuck); });
  }

  ~State() {
    constexpr int linger_ms = 1000;
    {
      // The controller's final messages must be delivered. The C call cannot throw.
      const std::scoped_lock lock(mutex);
      zmq_setsockopt(router.handle(), ZMQ_LINGER, &linger_ms, sizeof linger_ms);
      router.close();
      zap_socket.close();
    }
    context.close();
    relay.reset();
    std::ranges::for_each(endpoints, remove_stale_socket);
  }

  // The functions from here to `post_to_owner` run on the relay's thread.

  /// ZeroMQ connects to the relay, because only then can the relay choose the peer's name. A
  /// connection keeps the options that the socket has now.
  void attach(const Relay::Peer& peer) {
    const std::scoped_lock lock(mutex);
    if (!router) return;
    const std::string name = std::to_string(peer.id);
    router.set(zmq::sockopt::connect_routing_id, name);
    if (peer.has_keys) router.set(zmq::sockopt::curve_secretkey, keyring.key_pair.secret_key);
    router.set(zmq::sockopt::curve_server, peer.has_keys);
    // The relay's verdict reaches the authentication as its domain, and ZeroMQ tells the peer.
    router.set(zmq::sockopt::zap_domain, std::to_string(status_of(peer.admission)));
    router.connect(peer.endpoint);
    if (!peer.is_refused()) peers[name] = {peer};
    post_to_owner([this] { drain_soon(); });
  }

  void detach(const Relay::Peer& peer) {
    const std::scoped_lock lock(mutex);
    if (!router) return;
    const std::string name = std::to_string(peer.id);
    router.disconnect(peer.endpoint);
    peers.erase(name);
    post_to_owner([this, name] {
      drain_soon();
      handlers.on_close(name);
    });
  }

  /// Answers ZeroMQ's authentication requests (ZAP, RFC 27).
  void authenticate() {
    const std::scoped_lock lock(mutex);
    std::vector<std::string> request;
    for (zmq::message_t frame; zap_socket && try_receive(zap_socket, frame);) {
      request.push_back(frame.to_string());
      if (frame.more()) continue;
      const auto reply = zap_reply_to(std::exchange(request, {}), keyring);
      for (const std::string& part : reply) {
        try_send(zap_socket, zmq::message_t(part), &part == &reply.back());
      }
    }
  }

  void post_to_owner(EventLoop::Handler task) {
    loop.post([alive = std::weak_ptr(lifetime), then = std::move(task)] {
      if (!alive.expired()) then();
    });
  }

  void tell_relay(auto function, auto... arguments) {
    relay->post(std::bind_front(function, &*relay, std::move(arguments)...));
  }

  // ZeroMQ's descriptor is edge-triggered, and any other call on the socket can swallow the edge.
  void drain_soon() {
    if (!pending_drain) pending_drain = loop.after({}, [this] { drain(); });
  }

  void drain() {
    pending_drain = nullptr;
    int count = 0;
    while (count < receive_batch_size && !defer_if_rate_limited() && receive_one()) {
      ++count;
    }
    if (count == receive_batch_size) drain_soon();
    if (!taken.empty()) tell_relay(&Relay::credit, std::exchange(taken, {}));
  }

  bool defer_if_rate_limited() {
    const TokenBucket::Duration delay =
        rate_limiter ? rate_limiter->time_until_available() : TokenBucket::Duration();
    if (delay.count() == 0) return false;
    // Reading the events clears the descriptor, which would otherwise wake the loop again.
    const std::scoped_lock lock(mutex);
    retry_on_eintr([&] { return router.get(zmq::sockopt::events); });
    pending_drain = loop.after(delay, [this] { drain(); });
    return true;
  }

  bool receive_one() {
    std::unique_lock lock(mutex);
    zmq::message_t frame;
    if (!try_receive(router, frame)) return false;
    const std::string name = frame.to_string();
    Peer* peer = find(name);
    // The envelope is the last part.
    for (int part = 0; frame.more() && try_receive(router, frame); ++part) {
      if (peer == nullptr) continue;
      taken.emplace_back(peer->relayed.id, frame.size());
      if (part == 1) peer->needs_delimiter = property_of(frame, "Socket-Type") == "REQ";
    }
    Role role = LOCAL;
    if (peer == nullptr || !Role_Parse(std::string(property_of(frame, "User-Id")), &role))
      return true;
    lock.unlock();
    constexpr double message_overhead_bytes = 2000;
    if (rate_limiter)
      rate_limiter->spend(message_overhead_bytes + static_cast<double>(frame.size()));
    handlers.on_message(name, role, frame.to_string_view());
    return true;
  }

  /// The mutex must be held. Returns null if the peer has disconnected.
  Peer* find(const std::string& name) {
    const auto found = peers.find(name);
    return found == peers.end() ? nullptr : &found->second;
  }

  EventLoop& loop;
  Handlers handlers;
  std::optional<TokenBucket> rate_limiter;
  std::vector<std::string> endpoints;
  /// The parts that the relay has not yet been told of.
  std::vector<std::pair<Relay::PeerId, std::size_t>> taken;
  std::size_t sent_since_limit = 0;
  zmq::context_t context = context_that_copies_input();

  /// Guards the next four, which the relay's thread uses too.
  std::mutex mutex;
  zmq::socket_t router{context, zmq::socket_type::router};
  std::unordered_map<std::string, Peer> peers;
  zmq::socket_t zap_socket{context, zmq::socket_type::rep};
  Keyring keyring;

  const std::shared_ptr<bool> lifetime = std::make_shared<bool>();
  std::optional<Relay> relay;
  EventLoop::Subscription router_watch, pending_drain, check_timer;
};

ServerSocket::ServerSocket(EventLoop& loop, const ReceiveLimits& limits, Handlers handlers)
    : state_(std::make_unique<State>(loop, limits, std::move(handlers))) {}

ServerSocket::~ServerSocket() = default;

std::string ServerSocket::bind(const std::string& endpoint, const Keyring* keyring) {
  const auto listener = std::make_shared<Descriptor>(listen_on(endpoint));
  const bool has_keys = keyring != nullptr;
  if (has_keys) {
    const std::scoped_lock lock(state_->mutex);
    state_->keyring = *keyring;
  } else if (!host_of(endpoint).empty() && !can_identify_tcp_users(listener->get())) {
    throw InputError(
        "cannot listen on {}: this kernel does not tell which user connects to a TCP port, so use "
        "ipc:///a/path, or add --keys DIR",
        endpoint);
  }
  state_->endpoints.push_back(endpoint_of(*listener));
  state_->tell_relay(&Relay::listen, listener, has_keys);
  return state_->endpoints.back();
}

bool ServerSocket::is_connected(const std::string& peer) const {
  const std::scoped_lock lock(state_->mutex);
  return state_->find(peer) != nullptr;
}

void ServerSocket::send(const std::string& peer, std::string bytes) {
  constexpr std::size_t limit_interval_bytes = 1 << 20;
  const std::scoped_lock lock(state_->mutex);
  const State::Peer* found = state_->find(peer);
  if (found == nullptr) return;
  state_->drain_soon();
  state_->sent_since_limit += bytes.size();
  // There is no high-water mark, so ZeroMQ drops a message only if the peer is disconnecting.
  try_send(state_->router, zmq::message_t(peer), false);
  if (found->needs_delimiter) try_send(state_->router, zmq::message_t(), false);
  try_send(state_->router, counted_frame(std::move(bytes), found->relayed.backlog), true);
  if (state_->sent_since_limit < limit_interval_bytes) return;
  state_->sent_since_limit = 0;
  state_->tell_relay(&Relay::limit_output);
}

std::size_t ServerSocket::backlog(const std::string& peer) const {
  const std::scoped_lock lock(state_->mutex);
  const State::Peer* found = state_->find(peer);
  return found != nullptr ? found->relayed.backlog->bytes.load() : 0;
}

void ServerSocket::exempt(const std::string& peer) {
  state_->tell_relay(&Relay::exempt, std::stoull(peer));
}

}  // namespace throng::proto
