#pragma once

#include <optional>

#include "proto/allowance.h"
#include "proto/message.h"

namespace throng::controller {

/// Enforces the limits of one connection. A peer that exceeds a limit gets an error, and a peer
/// that keeps exceeding limits is dropped.
class Admission {
 public:
  using Time = proto::Allowance::Time;

  static constexpr std::size_t most_unanswered = 1024;
  /// The rate limit for requests to the controller and the built-in services, on which the clock
  /// depends. A large request counts as several.
  static constexpr double requests_a_second = 2000;
  /// A peer is dropped after this many net refusals, or replies in a row to a full backlog.
  static constexpr std::size_t most_warnings = 4096;

  /// Returns an error if the request is refused. An admitted request counts until `on_answered`.
  std::optional<proto::Error> admit(std::size_t bytes, bool is_for_the_run, Time now);
  void note_answered(std::size_t bytes);
  /// Call this for a message that was not a request, or could not be parsed.
  void note_misuse(std::size_t bytes);
  /// Call this for each reply, with whether the peer's backlog is over its limit.
  void note_reply(bool is_behind);

  /// Returns the error for the peer when it reaches `max_violations`, and marks it as dropped.
  std::optional<proto::Error> take_dismissal();
  bool is_dropped() const { return is_dropped_; }
  /// Call this for each message. A dropped peer is readmitted once it has read all and paused.
  void note_heard(Time now, bool has_read_all);
  Time last_heard() const { return last_heard_; }

 private:
  proto::Allowance rate_{requests_a_second, requests_a_second};
  std::size_t unanswered_ = 0;
  std::size_t unanswered_bytes_ = 0;
  std::size_t refusals_ = 0;
  std::size_t unread_replies_ = 0;
  bool is_dropped_ = false;
  Time last_heard_;
};

}  // namespace throng::controller
