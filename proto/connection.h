#pragma once

#include <map>
#include <optional>

#include "proto/message.h"
#include "proto/socket.h"

namespace throng::proto {

/// How every service and client speaks to the controller. Each request gets exactly one reply: if
/// the controller cannot be reached, or goes away, that is an error made here.
class Connection {
 public:
  /// Gives up if no controller has answered within `patience`.
  Connection(EventLoop& loop, const std::string& endpoint, std::chrono::seconds patience);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  template <class Reply>
  void ask(const Message& request, std::function<void(Reply)> on_reply, ErrorHandler on_error) {
    send_request(request, expect<Reply>(std::move(on_reply), std::move(on_error)));
  }

  /// Runs the loop until the reply is in, and throws if it is an error. Not for use in a handler.
  template <class Reply>
  Reply ask_and_wait(const Message& request) {
    std::optional<Reply> reply;
    std::optional<Error> error;
    ask<Reply>(
        request, [&](Reply got) { reply = std::move(got); },
        [&](const Error& got) { error = got; });
    loop_.run_until([&] { return reply || error; });
    if (!reply) raise(error.value_or(Error()));
    return std::move(*reply);
  }

  /// What the handler throws becomes an error reply.
  void serve(const std::string& type, RequestHandler handler) {
    handlers_[type] = std::move(handler);
  }
  /// Called once, after the requests in flight have failed.
  void on_lost(ErrorHandler handler) { on_lost_ = std::move(handler); }

 private:
  void send_request(const Message& request, ReplyHandler on_reply);
  void receive(std::string_view bytes);
  void lose(const std::string& why);

  EventLoop& loop_;
  std::uint64_t last_id_ = 0;
  std::map<std::uint64_t, ReplyHandler> waiting_;
  std::map<std::string, RequestHandler> handlers_;
  ErrorHandler on_lost_;
  std::optional<Error> loss_;
  EventLoop::Subscription deadline_;
  Socket socket_;
};

}  // namespace throng::proto
