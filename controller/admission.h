#pragma once

#include <optional>

#include "proto/allowance.h"
#include "proto/message.h"

namespace throng::controller {

/// The limits of one connection, and how it has kept to them. Whoever is over a limit is told that
/// they are, and whoever carries on regardless is dropped.
class Admission {
 public:
  using Time = proto::Allowance::Time;

  static constexpr std::size_t most_unanswered = 1024;
  /// To the controller and the project's own services, on which the clock depends. A large request
  /// counts for several.
  static constexpr double requests_a_second = 2000;
  /// Refusals in a row, or replies sent to somebody who is behind with reading.
  static constexpr std::size_t most_warnings = 4096;

  /// Why a request of that size cannot be taken now. If it can, it counts until `note_answered`.
  std::optional<proto::Error> admit(std::size_t bytes, bool is_for_the_run, Time now);
  void note_answered(std::size_t bytes);
  /// For a message of that size that was no request, or not one that could be read.
  void note_misuse(std::size_t bytes);
  /// Call for each reply, with whether the backlog is over its limit.
  void note_reply(bool is_behind);

  /// Set once, when it has had all its warnings: what it is to be told.
  std::optional<proto::Error> take_dismissal();
  bool is_dropped() const { return is_dropped_; }
  /// Call for each message. A dropped peer is let in again after a pause in which it has read all.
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
