#pragma once

#include <atomic>
#include <vector>

#include "proto/envelope.pb.h"
#include "proto/transport/input_budget.h"
#include "proto/zmtp/session.h"

namespace throng::proto {

using LinkId = std::uint64_t;

/// What both of a socket's threads know about a link.
struct LinkStatus {
  LinkId id = 0;
  /// Fixed during the handshake.
  Role role = LOCAL;
  /// The bytes that have been sent to the peer, and that the kernel has not yet taken.
  std::atomic<std::size_t> backlog = 0;
};

/// What a link passes on. The first comes at the end of the handshake, even without a message.
struct Delivery {
  std::shared_ptr<LinkStatus> link;
  std::vector<std::string> messages;
  /// The link has closed. The last delivery has no messages.
  bool is_last = false;
};

/// One connection, on a socket's I/O thread. It reads nothing while a delivery is unacknowledged,
/// and reads a large frame only within the budget. So it holds little input of its own, whatever
/// the peer sends.
class Link {
 public:
  struct Handlers {
    std::function<void(Delivery)> deliver;
    /// Called once, when the link has closed and nothing is unacknowledged.
    std::function<void(std::optional<zmtp::Refusal>)> on_end;
  };

  Link(EventLoop& loop, Descriptor descriptor, zmtp::Session session,
       std::shared_ptr<LinkStatus> status, InputBudget* budget, Handlers handlers);

  /// The caller has added the message's size to the backlog. Nothing is sent until `flush`.
  void queue(std::string message);
  void flush();
  void acknowledge();
  void close();

  /// Frees the link from the budgets, from its next frame on.
  void exempt() { budget_ = nullptr; }
  bool is_exempt() const { return budget_ == nullptr; }
  std::size_t output_bytes() const { return output_bytes_; }
  /// Returns when the output last moved, or was last empty.
  std::chrono::steady_clock::time_point written_at() const { return written_at_; }

 private:
  void await_input();
  void read();
  void decode(std::string_view input);
  void update_backlog();
  void finish();

  /// Both are unset once the link has closed.
  std::optional<WatchedDescriptor> descriptor_;
  std::optional<zmtp::Session> session_;
  std::shared_ptr<LinkStatus> status_;
  InputBudget* budget_;
  Handlers handlers_;
  /// Input that did not fit into the last delivery.
  std::string undecoded_;
  bool has_delivered_ = false;
  bool is_unacknowledged_ = false;
  bool is_awaiting_writable_ = false;
  std::optional<zmtp::Refusal> refusal_;
  std::size_t output_bytes_ = 0;
  std::chrono::steady_clock::time_point written_at_;
  EventLoop::Subscription claim_, handshake_deadline_;
};

}  // namespace throng::proto
