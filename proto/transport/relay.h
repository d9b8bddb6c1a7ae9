#pragma once

#include <atomic>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "proto/transport/event_loop.h"
#include "proto/transport/frame_meter.h"

namespace throng::proto {

/// Stands in front of a listening socket, to do what ZeroMQ cannot: ask who has connected, and
/// bound the memory that peers take. It accepts each connection, has ZeroMQ connect to it too, and
/// copies the bytes between the two. It has its own thread, so that this goes on while the process
/// computes. Its owner calls the other functions through `post`.
class Relay {
 public:
  using PeerId = std::uint64_t;

  enum class Admission : std::uint8_t { admitted, other_user, full };

  /// What ZeroMQ holds for a peer to read.
  struct Backlog {
    std::atomic<std::size_t> bytes = 0;
    /// ZeroMQ's encrypted copy of the message that it is sending is not in `bytes`.
    std::atomic<std::size_t> largest_message = 0;
  };

  struct Peer {
    PeerId id = 0;
    /// Where ZeroMQ must connect to.
    std::string endpoint;
    /// If so, it is ZeroMQ that checks the key.
    bool has_keys = false;
    Admission admission = Admission::other_user;
    std::shared_ptr<Backlog> backlog = std::make_shared<Backlog>();

    bool is_refused() const { return admission != Admission::admitted; }
  };

  /// These are called on the relay's thread.
  struct Handlers {
    std::function<void(const Peer&)> attach, detach;
    std::function<void(std::exception_ptr)> on_failure;
  };

  /// The owner calls `close_stuck` this often. So no peer is blamed while the owner is busy.
  static constexpr std::chrono::milliseconds check_period{250};

  Relay(std::size_t max_message_bytes, Handlers handlers);
  /// Waits up to a second for the last bytes from ZeroMQ, which must have closed its ends.
  ~Relay();

  void post(EventLoop::Handler task) { loop_.post(std::move(task)); }

  void listen(const std::shared_ptr<Descriptor>& listener, bool has_keys);
  /// Calls the handler now, and then whenever the descriptor is readable.
  void watch(int descriptor, const EventLoop::Handler& handler);
  /// The owner has taken these parts of messages, each given by its peer and size.
  void credit(const std::vector<std::pair<PeerId, std::size_t>>& parts);
  void exempt(PeerId id);
  /// Closes the connections whose charge keeps somebody waiting, and yields no message.
  void close_stuck();
  /// If too much is unread, closes the connections that have stopped reading, and then the newest.
  void limit_output();

 private:
  struct Listener {
    WatchedDescriptor descriptor;
    bool has_keys = false;
    EventLoop::Subscription retry_timer;
  };

  enum class Input : std::uint8_t { flowing, waiting, ended };

  struct Connection {
    Peer peer;
    const Listener* listener = nullptr;
    FrameMeter meter;
    WatchedDescriptor outer;
    /// A listening socket, until ZeroMQ has connected to it.
    WatchedDescriptor inner;
    Input input = Input::flowing;
    /// Bytes that the meter has passed, and that ZeroMQ has not yet taken.
    std::size_t passed_bytes = 0;
    bool has_delivered = false;
    bool is_exempt = false;
    int stuck_checks = 0;
    std::optional<std::chrono::steady_clock::time_point> output_stalled_at;
    /// When the peer last made room for stalled output.
    std::optional<std::chrono::steady_clock::time_point> output_resumed_at;
  };

  void accept_next(Listener& listener);
  void add(const Listener& listener, Descriptor outer);
  /// Returns false if the listener has no room, even without its silent connections.
  bool make_room(const Listener& listener);
  void await_zeromq(Connection& connection);
  void copy_input(Connection& connection);
  void copy_output(Connection& connection);
  /// Returns the bytes that wait to be read, or nullopt if no more will come.
  std::optional<std::string_view> peek(const WatchedDescriptor& from);
  /// Moves up to `count` of the bytes that `peek` has just returned. Returns how many.
  std::size_t forward(const WatchedDescriptor& from, const WatchedDescriptor& to,
                      std::size_t count);
  std::size_t room_for(const Connection& connection) const;
  /// Runs `change`, and keeps the shared charge in step with the connection's.
  void recharge(Connection& connection, const auto& change);
  void resume_waiting();
  void close(Connection& connection);

  std::size_t max_message_bytes_;
  std::size_t max_connections_;
  Handlers handlers_;
  EventLoop loop_;
  EventLoop::Subscription watch_;
  std::list<Listener> listeners_;
  /// In order of age.
  std::map<PeerId, Connection> connections_;
  PeerId last_id_ = 0;
  std::size_t shared_charge_ = 0;
  std::vector<PeerId> waiting_;
  std::string buffer_ = std::string(256 << 10, '\0');
  std::thread thread_;
};

}  // namespace throng::proto
