#include "controller/admission.h"

#include "proto/limits.h"

namespace throng::controller {

namespace {

std::size_t weight_of(std::size_t bytes) {
  constexpr std::size_t bytes_like_one_request = 16 << 10;
  return 1 + bytes / bytes_like_one_request;
}

}  // namespace

void Admission::note_misuse(std::size_t bytes) {
  refusals_ += weight_of(bytes);
}

std::optional<proto::Error> Admission::admit(std::size_t bytes, bool is_for_the_run, Time now) {
  const auto refuse = [&](const std::string& why) {
    note_misuse(bytes);
    return proto::make_error(proto::Error::BUSY, why);
  };
  if (unanswered_ >= most_unanswered || unanswered_bytes_ > proto::largest_backlog) {
    return refuse(fmt::format("a connection can have at most {} requests, or {} MiB, unanswered",
                              most_unanswered, proto::largest_backlog >> 20));
  }
  if (is_for_the_run) {
    if (rate_.time_until_free(now).count() > 0)
      return refuse(fmt::format("a connection can make {} requests a second", requests_a_second));
    rate_.spend(static_cast<double>(weight_of(bytes)));
  }
  // An admitted request cancels only one refusal, so a flood still leads to a drop.
  if (refusals_ > 0) --refusals_;
  ++unanswered_;
  unanswered_bytes_ += bytes;
  return std::nullopt;
}

void Admission::note_answered(std::size_t bytes) {
  --unanswered_;
  unanswered_bytes_ -= bytes;
}

void Admission::note_reply(bool is_behind) {
  unread_replies_ = is_behind ? unread_replies_ + 1 : 0;
}

std::optional<proto::Error> Admission::take_dismissal() {
  if (is_dropped_ || std::max(refusals_, unread_replies_) < most_warnings) return std::nullopt;
  is_dropped_ = true;
  return proto::make_error(
      proto::Error::DROPPED,
      fmt::format(
          "this connection was dropped for {}; read what is waiting, and pause for a second",
          refusals_ < most_warnings ? "not reading its replies" : "flooding"));
}

void Admission::note_heard(Time now, bool has_read_all) {
  if (is_dropped_ && has_read_all && now - last_heard_ >= std::chrono::seconds(1)) {
    is_dropped_ = false;
    refusals_ = unread_replies_ = 0;
  }
  last_heard_ = now;
}

}  // namespace throng::controller
