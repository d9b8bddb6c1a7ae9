#include "proto/transport/relay.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>
#include <random>

#include "base/error.h"
#include "proto/limits.h"
#include "proto/transport/endpoint.h"
#include "proto/transport/peer_user.h"

namespace throng::proto {
namespace {

// The limits on charges, in messages of the largest size.
constexpr std::size_t messages_per_connection = 2;
constexpr std::size_t shared_messages = 16;
/// A connection can always have this charge, so that small messages never wait for large ones.
constexpr std::size_t free_charge_bytes = 32 << 10;
constexpr int max_stuck_checks = 8;
constexpr std::size_t max_unread_bytes = 256 << 20;
constexpr std::chrono::seconds max_reader_pause{10};

/// A connection takes three descriptors, and two full endpoints must leave some for a run's files.
std::size_t affordable_connections() {
  constexpr rlim_t max_connections = 1024;
  constexpr rlim_t descriptors_each = 8;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::clamp(descriptors_each * max_connections, limit.rlim_cur, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
  return std::min(max_connections, limit.rlim_cur / descriptors_each);
}

Descriptor accept_from(const WatchedDescriptor& listener) {
  return Descriptor(accept4(listener.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
}

}  // namespace

Relay::Relay(std::size_t max_message_bytes, Handlers handlers)
    : max_message_bytes_(max_message_bytes),
      max_connections_(affordable_connections()),
      handlers_(std::move(handlers)),
      thread_([this] {
        sigset_t signals{};
        sigfillset(&signals);
        pthread_sigmask(SIG_BLOCK, &signals, nullptr);
        try {
          loop_.run();
          listeners_.clear();
          bool is_late = false;
          const auto deadline = loop_.after(std::chrono::seconds(1), [&] { is_late = true; });
          loop_.run_until([&] { return is_late || connections_.empty(); });
        } catch (...) {
          handlers_.on_failure(std::current_exception());
        }
      }) {}

Relay::~Relay() {
  post([this] { loop_.stop(); });
  thread_.join();
}

void Relay::listen(const std::shared_ptr<Descriptor>& listener, bool has_keys) {
  listeners_.push_back({WatchedDescriptor(loop_, std::move(*listener)), has_keys});
  accept_next(listeners_.back());
}

void Relay::watch(int descriptor, const EventLoop::Handler& handler) {
  watch_ = loop_.when_readable(descriptor, handler);
  handler();
}

void Relay::accept_next(Listener& listener) {
  listener.descriptor.once_readable([this, &listener] {
    Descriptor outer = accept_from(listener.descriptor);
    const auto again = [this, &listener] { accept_next(listener); };
    if (outer.is_open()) {
      add(listener, std::move(outer));
      return again();
    }
    // The pause keeps the loop from spinning while the machine is out of descriptors.
    listener.retry_timer = loop_.after(std::chrono::milliseconds(10), again);
  });
}

void Relay::add(const Listener& listener, Descriptor outer) try {
  // The name is random, or another user could take it first.
  std::random_device random;
  Peer peer{++last_id_, fmt::format("ipc://@throng-{:x}-{:x}", random(), random()),
            listener.has_keys};
  const bool has_room = make_room(listener);
  if (listener.has_keys || is_own_user(outer.get()))
    peer.admission = has_room ? Admission::admitted : Admission::full;
  Connection connection{peer, &listener, FrameMeter(listener.has_keys, max_message_bytes_),
                        WatchedDescriptor(loop_, std::move(outer)),
                        WatchedDescriptor(loop_, listen_on(peer.endpoint))};
  await_zeromq(connections_.emplace(peer.id, std::move(connection)).first->second);
  handlers_.attach(peer);
} catch (const InputError&) {
  return;  // There was no descriptor for ZeroMQ's end. The peer will try again.
}

// A stranger never gets a message through, so strangers cannot keep anybody out.
bool Relay::make_room(const Listener& listener) {
  std::size_t count = 0;
  Connection* silent = nullptr;
  for (auto& [id, connection] : connections_) {
    if (connection.listener != &listener) continue;
    ++count;
    if (!connection.has_delivered && (silent == nullptr || connection.peer.is_refused()))
      silent = &connection;
  }
  if (count < max_connections_) return true;
  if (silent == nullptr) return false;
  close(*silent);
  return count == max_connections_;
}

void Relay::await_zeromq(Connection& connection) {
  connection.inner.once_readable([this, &connection] {
    Descriptor inner = accept_from(connection.inner);
    if (!is_own_process(inner.get())) return close(connection);
    connection.inner = WatchedDescriptor(loop_, std::move(inner));
    connection.outer.once_readable([this, &connection] { copy_input(connection); });
    copy_output(connection);
  });
}

// Bytes stay in the kernel until the other side has taken them, so a connection needs no buffer.
std::optional<std::string_view> Relay::peek(const WatchedDescriptor& from) {
  const ssize_t count = recv(from.get(), buffer_.data(), buffer_.size(), MSG_PEEK);
  if (count == 0 || (count < 0 && errno != EAGAIN)) return std::nullopt;
  return std::string_view(buffer_).substr(0, std::max<ssize_t>(count, 0));
}

std::size_t Relay::forward(const WatchedDescriptor& from, const WatchedDescriptor& to,
                           std::size_t count) {
  if (count == 0) return 0;
  const ssize_t sent = send(to.get(), buffer_.data(), count, MSG_NOSIGNAL);
  if (sent < 0 && errno == EAGAIN) return 0;
  // What cannot be sent is dropped, so that the other direction can finish.
  if (sent < 0) shutdown(to.get(), SHUT_WR);
  recv(from.get(), buffer_.data(), sent < 0 ? count : sent, 0);
  return sent < 0 ? count : sent;
}

void Relay::copy_input(Connection& connection) {
  const auto bytes = peek(connection.outer);
  if (!bytes) {
    // A peer that leaves right after its last message must still be heard.
    connection.input = Input::ended;
    return connection.meter.charge() == 0 ? close(connection) : void();
  }
  std::size_t& passed = connection.passed_bytes;
  if (passed < bytes->size()) {
    recharge(connection,
             [&] { passed += connection.meter.pass(bytes->substr(passed), room_for(connection)); });
  }
  if (connection.meter.is_broken()) return close(connection);
  const std::size_t sent =
      forward(connection.outer, connection.inner, std::min(passed, bytes->size()));
  passed -= sent;
  const auto again = [this, &connection] { copy_input(connection); };
  connection.input = passed == 0 && sent < bytes->size() ? Input::waiting : Input::flowing;
  if (connection.input == Input::waiting) return waiting_.push_back(connection.peer.id);
  passed > 0 ? connection.inner.once_writable(again) : connection.outer.once_readable(again);
}

void Relay::copy_output(Connection& connection) {
  const auto bytes = peek(connection.inner);
  if (!bytes) return close(connection);
  const auto again = [this, &connection] { copy_output(connection); };
  const std::size_t sent = forward(connection.inner, connection.outer, bytes->size());
  if (sent > 0 && connection.output_stalled_at)
    connection.output_resumed_at = std::chrono::steady_clock::now();
  if (sent == bytes->size()) {
    connection.output_stalled_at.reset();
    return connection.inner.once_readable(again);
  }
  connection.output_stalled_at = std::chrono::steady_clock::now();
  connection.outer.once_writable(again);
}

std::size_t Relay::room_for(const Connection& connection) const {
  const auto left = [](std::size_t limit, std::size_t used) {
    return limit - std::min(limit, used);
  };
  const std::size_t charge = connection.meter.charge();
  const std::size_t own = left(messages_per_connection * max_message_bytes_, charge);
  const std::size_t shared = left(shared_messages * max_message_bytes_, shared_charge_);
  if (connection.is_exempt) return own;
  return std::min(own, std::max(shared, left(free_charge_bytes, charge)));
}

void Relay::recharge(Connection& connection, const auto& change) {
  if (!connection.is_exempt) shared_charge_ -= connection.meter.charge();
  change();
  if (!connection.is_exempt) shared_charge_ += connection.meter.charge();
}

void Relay::exempt(PeerId id) {
  if (const auto found = connections_.find(id); found != connections_.end())
    recharge(found->second, [&] { found->second.is_exempt = true; });
}

void Relay::credit(const std::vector<std::pair<PeerId, std::size_t>>& parts) {
  bool may_help = false;
  for (const auto& part : parts) {
    const auto found = connections_.find(part.first);
    if (found == connections_.end()) continue;
    Connection& connection = found->second;
    may_help |= connection.input == Input::waiting || connection.meter.charge() > free_charge_bytes;
    recharge(connection, [&] { connection.meter.credit(part.second); });
    connection.has_delivered = true;
    connection.stuck_checks = 0;
    if (connection.input == Input::ended && connection.meter.charge() == 0) close(connection);
  }
  if (may_help) resume_waiting();
}

void Relay::resume_waiting() {
  for (const PeerId id : std::exchange(waiting_, {})) {
    if (const auto found = connections_.find(id); found != connections_.end())
      copy_input(found->second);
  }
}

void Relay::close_stuck() {
  const bool is_short = !waiting_.empty() && shared_charge_ + 2 * max_message_bytes_ >
                                                 shared_messages * max_message_bytes_;
  for (auto next = connections_.begin(); next != connections_.end();) {
    Connection& connection = (next++)->second;
    const bool is_in_the_way =
        connection.meter.charge() > free_charge_bytes &&
        (connection.input == Input::waiting || (is_short && !connection.is_exempt));
    connection.stuck_checks =
        is_in_the_way || connection.input == Input::ended ? connection.stuck_checks + 1 : 0;
    if (connection.stuck_checks > max_stuck_checks) close(connection);
  }
  resume_waiting();
}

void Relay::limit_output() {
  std::vector<Connection*> stalled;
  for (auto& [id, connection] : connections_) {
    if (connection.output_stalled_at && !connection.is_exempt) stalled.push_back(&connection);
  }
  // Readers keep their order of age. Otherwise, on a slow network, each one that is closed and asks
  // again would displace another, and none would ever get its reply.
  const auto now = std::chrono::steady_clock::now();
  std::ranges::stable_sort(stalled, std::ranges::greater(), [&](const Connection* connection) {
    const auto& resumed_at = connection->output_resumed_at;
    return resumed_at && now - *resumed_at < max_reader_pause ? now
                                                              : *connection->output_stalled_at;
  });
  std::size_t total = 0;
  // The largest backlog does not count, because one reply may be larger than the limit.
  std::size_t largest = 0;
  for (Connection* connection : stalled) {
    const Backlog& backlog = *connection->peer.backlog;
    const std::size_t bytes = std::max(backlog.bytes.load(), backlog.largest_message.load());
    total += bytes;
    largest = std::max(largest, std::min(bytes, max_payload_bytes));
    if (total - largest > max_unread_bytes) close(*connection);
  }
}

void Relay::close(Connection& connection) {
  handlers_.detach(connection.peer);
  if (!connection.is_exempt) shared_charge_ -= connection.meter.charge();
  connections_.erase(PeerId{connection.peer.id});
}

}  // namespace throng::proto
