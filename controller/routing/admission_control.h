#pragma once

#include <optional>

#include "proto/message.h"
#include "proto/transport/token_bucket.h"

namespace throng::controller {

/// Enforces the limits of one connection. A peer that exceeds a limit gets an error, and a peer
/// that keeps exceeding limits is dropped.
class AdmissionControl {
 public:
  using Time = proto::TokenBucket::Time;

  static constexpr std::size_t max_unanswered = 1024;
  /// The rate limit for requests to the controller and the built-in services, on which the clock
  /// depends. A large request counts as several.
  static constexpr double requests_per_second = 2000;
  /// A peer is dropped after this many net refusals, or replies in a row to a full backlog.
  static constexpr std::size_t max_violations = 4096;

  /// Returns an error if the request is refused. An admitted request counts until `on_answered`.
  std::optional<proto::Error> admit(std::size_t bytes, bool is_rate_limited, Time now);
  void on_answered(std::size_t bytes);
  /// Call this for a message that was not a request, or could not be parsed.
  void on_violation(std::size_t bytes) { violations_ += weight_of(bytes); }
  /// Call this for each reply, with whether the peer's backlog is over its limit.
  void on_reply(bool is_backlogged) { unread_replies_ = is_backlogged ? unread_replies_ + 1 : 0; }

  /// Returns the error for the peer when it reaches `max_violations`, and marks it as dropped.
  std::optional<proto::Error> take_drop_error();
  bool is_dropped() const { return is_dropped_; }
  /// Call this for each message. A dropped peer is readmitted once it has read all and paused.
  void on_message(Time now, bool has_read_all);
  Time last_message_time() const { return last_message_time_; }

 private:
  /// Each full 16 KiB counts as one more request.
  static std::size_t weight_of(std::size_t bytes) { return 1 + bytes / (16 << 10); }

  proto::TokenBucket rate_{requests_per_second, requests_per_second};
  std::size_t unanswered_ = 0;
  std::size_t unanswered_bytes_ = 0;
  std::size_t violations_ = 0;
  std::size_t unread_replies_ = 0;
  bool is_dropped_ = false;
  Time last_message_time_;
};

}  // namespace throng::controller
