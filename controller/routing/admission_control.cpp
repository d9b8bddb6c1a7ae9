#include "controller/routing/admission_control.h"

#include "proto/limits.h"

namespace throng::controller {

std::optional<proto::Error> AdmissionControl::admit(std::size_t bytes, bool is_rate_limited,
                                                    Time now) {
  const auto refuse = [&](const std::string& why) {
    on_violation(bytes);
    return proto::make_error(proto::Error::BUSY, why);
  };
  if (unanswered_ >= max_unanswered || unanswered_bytes_ > proto::max_backlog_bytes)
    return refuse(fmt::format("a connection can have at most {} requests, or {} MiB, unanswered",
                              max_unanswered, proto::max_backlog_bytes >> 20));
  if (is_rate_limited) {
    if (rate_.time_until_available(now).count() > 0)
      return refuse(fmt::format("a connection can make {} requests a second", requests_per_second));
    rate_.spend(static_cast<double>(weight_of(bytes)));
  }
  // An admitted request cancels only one refusal, so a flood still leads to a drop.
  if (violations_ > 0) --violations_;
  ++unanswered_;
  unanswered_bytes_ += bytes;
  return std::nullopt;
}

void AdmissionControl::on_answered(std::size_t bytes) {
  --unanswered_;
  unanswered_bytes_ -= bytes;
}

std::optional<proto::Error> AdmissionControl::take_drop_error() {
  if (is_dropped_ || std::max(violations_, unread_replies_) < max_violations) return std::nullopt;
  is_dropped_ = true;
  const std::string cause = violations_ < max_violations ? "not reading its replies" : "flooding";
  return proto::make_error(proto::Error::DROPPED,
                           "this connection was dropped for " + cause +
                               "; read what is waiting, and pause for a second");
}

void AdmissionControl::on_message(Time now, bool has_read_all) {
  if (is_dropped_ && has_read_all && now - last_message_time_ >= std::chrono::seconds(1)) {
    is_dropped_ = false;
    violations_ = unread_replies_ = 0;
  }
  last_message_time_ = now;
}

}  // namespace throng::controller
