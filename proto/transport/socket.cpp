#include "proto/transport/socket.h"

#include <climits>
#include <deque>
#include <unordered_map>

#include "base/error.h"
#include "proto/transport/endpoint.h"
#include "proto/transport/io_thread.h"
#include "proto/transport/peer_user.h"
#include "proto/transport/token_bucket.h"

namespace throng::proto {

/// The side of a socket that lives on its owner's event loop.
class Socket::State {
 public:
  State(EventLoop& loop, LinkSet::Side side, const ReceiveLimits& limits, Handlers handlers)
      : loop_(loop), handlers_(std::move(handlers)) {
    if (limits.bytes_per_second > 0)
      rate_limiter_.emplace(limits.bytes_per_second, limits.bytes_per_second);
    const auto deliver = [this](Delivery delivery) {
      post_to_owner([this, own = std::move(delivery)]() mutable { accept(std::move(own)); });
    };
    const auto fail = [this](const std::exception_ptr& error) {
      post_to_owner([error] { std::rethrow_exception(error); });
    };
    io_.emplace(side, limits.max_message_bytes, deliver, fail);
  }

  ~State() {
    io_.reset();
    for (const std::string& endpoint : endpoints_) {
      remove_stale_socket(endpoint);
    }
  }

  std::string bind(const std::string& endpoint, const Keyring* keyring) {
    const auto listener = std::make_shared<Descriptor>(listen_on(endpoint));
    if (keyring == nullptr && !host_of(endpoint).empty() &&
        !can_identify_tcp_users(listener->get())) {
      throw InputError(
          "cannot listen on {}: this kernel does not tell which user connects to a TCP port, so "
          "use ipc:///a/path, or add --keys DIR",
          endpoint);
    }
    endpoints_.push_back(endpoint_of(*listener));
    const auto keys = keyring != nullptr ? std::optional(*keyring) : std::nullopt;
    io_->post([listener, keys](IoThread::State& io) {
      io.listeners.emplace_back(io.loop, io.links, std::move(*listener), keys);
    });
    return endpoints_.back();
  }

  void connect(const Address& address) {
    check_connect_endpoint(address.endpoint);
    if (address.key) key_bytes(address.key->server_key);  // A cluster can have supplied it.
    const auto on_refused = [this](const Error& error) {
      post_to_owner([this, error] { handlers_.on_refused(error); });
    };
    io_->post([address, on_refused](IoThread::State& io) {
      io.connector.emplace(io.loop, io.links, address, on_refused);
    });
  }

  /// Returns null if the peer has disconnected.
  LinkStatus* find(const std::string& peer) const {
    const auto found = peers_.find(peer);
    return found == peers_.end() ? nullptr : found->second.get();
  }

  IoThread& io() { return *io_; }

 private:
  struct Unread {
    std::string peer;
    Delivery delivery;
    std::size_t next = 0;
  };

  /// For the I/O thread. The task is dropped if the socket has gone by then.
  void post_to_owner(auto task) {
    loop_.post([alive = std::weak_ptr(lifetime_), task = std::move(task)]() mutable {
      if (!alive.expired()) task();
    });
  }

  void accept(Delivery delivery) {
    std::string peer = std::to_string(delivery.link->id);
    unread_.push_back({std::move(peer), std::move(delivery)});
    if (!pending_drain_) drain();
  }

  void drain() {
    // Messages are handled in batches, so that a flood cannot starve the loop's timers and signals.
    constexpr int batch_size = 256;
    pending_drain_ = nullptr;
    for (int count = 0; !unread_.empty(); ++count) {
      const auto delay =
          rate_limiter_ ? rate_limiter_->time_until_available() : TokenBucket::Duration();
      if (delay.count() > 0 || count == batch_size) return drain_after(delay);
      try {
        take_turn();
      } catch (...) {
        drain_after({});
        throw;
      }
    }
  }

  void drain_after(TokenBucket::Duration delay) {
    pending_drain_ = loop_.after(delay, [this] { drain(); });
  }

  /// Reports one thing from the peer whose turn it is.
  void take_turn() {
    Unread& first = unread_.front();
    const std::string peer = first.peer;
    const std::shared_ptr<LinkStatus> link = first.delivery.link;
    if (first.delivery.is_last) {
      unread_.pop_front();
      peers_.erase(peer);
      return handlers_.on_close(peer);
    }
    if (peers_.try_emplace(peer, link).second) return handlers_.on_open(peer);

    std::vector<std::string>& messages = first.delivery.messages;
    std::optional<std::string> message;
    if (!messages.empty()) message = std::move(messages[first.next++]);
    if (first.next < messages.size()) {
      unread_.push_back(std::move(first));
    } else {
      io_->post([id = link->id](IoThread::State& io) { io.links.acknowledge(id); });
    }
    unread_.pop_front();
    if (!message) return;
    constexpr double message_overhead_bytes = 2000;
    if (rate_limiter_)
      rate_limiter_->spend(message_overhead_bytes + static_cast<double>(message->size()));
    handlers_.on_message(peer, link->role, *message);
  }

  EventLoop& loop_;
  Handlers handlers_;
  std::optional<TokenBucket> rate_limiter_;
  std::vector<std::string> endpoints_;
  std::unordered_map<std::string, std::shared_ptr<LinkStatus>> peers_;
  /// At most one for each peer.
  std::deque<Unread> unread_;
  EventLoop::Subscription pending_drain_;
  const std::shared_ptr<bool> lifetime_ = std::make_shared<bool>();
  std::optional<IoThread> io_;
};

Socket::Socket(std::unique_ptr<State> state) : state_(std::move(state)) {}
Socket::Socket(Socket&&) noexcept = default;
Socket::~Socket() = default;

Socket Socket::listen(EventLoop& loop, const ReceiveLimits& limits, Handlers handlers) {
  return Socket(std::make_unique<State>(loop, LinkSet::Side::server, limits, std::move(handlers)));
}

Socket Socket::connect(EventLoop& loop, const Address& address, Handlers handlers) {
  // Protocol Buffers parses nothing larger.
  constexpr ReceiveLimits limits{.max_message_bytes = INT_MAX};
  auto state = std::make_unique<State>(loop, LinkSet::Side::client, limits, std::move(handlers));
  state->connect(address);
  return Socket(std::move(state));
}

std::string Socket::bind(const std::string& endpoint, const Keyring* keyring) {
  return state_->bind(endpoint, keyring);
}

bool Socket::is_connected(const std::string& peer) const {
  return state_->find(peer) != nullptr;
}

void Socket::send(const std::string& peer, std::string bytes) {
  LinkStatus* link = state_->find(peer);
  if (link == nullptr) return;
  link->backlog += bytes.size();
  state_->io().post([id = link->id, message = std::move(bytes)](IoThread::State& io) mutable {
    io.links.send(id, std::move(message));
  });
}

std::size_t Socket::backlog(const std::string& peer) const {
  const LinkStatus* link = state_->find(peer);
  return link != nullptr ? link->backlog.load() : 0;
}

void Socket::exempt(const std::string& peer) {
  if (const LinkStatus* link = state_->find(peer))
    state_->io().post([id = link->id](IoThread::State& io) { io.links.exempt(id); });
}

}  // namespace throng::proto
