#pragma once

#include "proto/rbbs.pb.h"
#include "proto/service/service.h"

namespace throng::rbbs {

/// A request that RBBS answers with the help of other services.
class Request {
 public:
  Request(proto::Service& service, proto::Responder respond)
      : service_(&service), respond_(std::move(respond)) {}

  /// The request fails if the question does, or if `then` throws.
  template <class Reply>
  void ask(const proto::Message& question, std::function<void(const Reply&)> then) const {
    const auto guarded = [*this, then](const Reply& reply) { attempt([&] { then(reply); }); };
    service_->connection().ask<Reply>(question, guarded, respond_);
  }

  /// The request fails if `step` throws.
  void attempt(const std::function<void()>& step) const {
    proto::handle([&](std::string_view, const proto::Responder&) { step(); }, {}, respond_);
  }

  void reply(const proto::Message& message) const { respond_(message); }

 private:
  proto::Service* service_;
  proto::Responder respond_;
};

inline proto::Answer make_answer(Tick tick, std::string text) {
  proto::Answer answer;
  answer.set_tick(tick);
  answer.set_text(std::move(text));
  return answer;
}

}  // namespace throng::rbbs
