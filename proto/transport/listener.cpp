#include "proto/transport/listener.h"

#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>

#include "proto/transport/peer_user.h"

namespace throng::proto {
namespace {

/// Raises the limit on descriptors, so that two full endpoints leave some for the run's files.
/// Returns the factor by which the limit still falls short, rounded up.
std::size_t make_room_for_descriptors() {
  constexpr rlim_t wanted = 3 * (Listener::max_connections + Listener::max_handshakes);
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::clamp(wanted, limit.rlim_cur, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
  return (wanted - 1) / limit.rlim_cur + 1;
}

}  // namespace

Listener::Listener(EventLoop& loop, LinkSet& links, Descriptor descriptor,
                   const std::optional<Keyring>& keyring)
    : loop_(loop),
      links_(links),
      descriptor_(loop, std::move(descriptor)),
      scarcity_(make_room_for_descriptors()) {
  if (keyring) {
    secret_key_ = key_bytes(keyring->key_pair.secret_key);
    for (const auto& [key, role] : keyring->roles) {
      roles_[key_bytes(key)] = role;
    }
  }
  accept_next();
}

void Listener::accept_next() {
  descriptor_.once_readable([this] {
    Descriptor connection(
        accept4(descriptor_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (connection.is_open()) {
      start_handshake(std::move(connection));
    } else if (errno != EAGAIN && errno != ECONNABORTED) {
      // The machine is out of descriptors or memory, and the connection is still waiting.
      retry_timer_ = loop_.after(std::chrono::milliseconds(100), [this] { accept_next(); });
      return;
    }
    accept_next();
  });
}

void Listener::start_handshake(Descriptor connection) {
  if (handshakes_.size() * scarcity_ >= max_handshakes) links_.close(*handshakes_.begin());
  const auto status = links_.make_status();
  const auto check_user = [this, id = status->id, number = connection.get()](std::string_view) {
    admit(id, is_own_user(number));
  };
  const auto check_key = [this, status](std::string_view key) {
    const auto known = roles_.find(key);
    admit(status->id, known != roles_.end());
    status->role = known->second;
  };
  handshakes_.insert(status->id);
  links_.add(status, std::move(connection),
             secret_key_.empty() ? zmtp::null_mechanism(check_user)
                                 : zmtp::curve_server(secret_key_, check_key),
             [this, id = status->id](auto) {
               handshakes_.erase(id);
               admitted_.erase(id);
             });
}

void Listener::admit(LinkId id, bool is_known) {
  if (!is_known) throw zmtp::HandshakeRefused(zmtp::Refusal::denied);
  if (admitted_.size() >= max_connections / scarcity_)
    throw zmtp::HandshakeRefused(zmtp::Refusal::full);
  admitted_.insert(handshakes_.extract(id));
}

}  // namespace throng::proto
