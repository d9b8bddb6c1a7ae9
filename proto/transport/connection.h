#pragma once

#include <map>
#include <optional>

#include "proto/message.h"
#include "proto/transport/client_socket.h"

namespace throng::proto {

/// A service's or client's connection to the controller. Each request gets exactly one reply. If
/// the controller is unreachable or goes away, that reply is an error generated locally.
class Connection {
 public:
  enum class OnLoss : std::uint8_t {
    give_up,
    /// Waits for the cluster to be restored, and resends unanswered requests with their keys.
    reconnect,
  };

  /// Decides when to run `task`, which handles a request from `client`.
  using Throttle = std::function<void(std::uint64_t client, std::function<void()> task)>;

  /// The connection fails if no controller has answered within `timeout`.
  Connection(EventLoop& loop, const Address& address, std::chrono::seconds timeout,
             OnLoss on_loss = OnLoss::give_up);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// A request that is made while another is being handled inherits its origin. So does any request
  /// that `on_reply` or `on_error` makes.
  template <class Reply>
  void ask(const Message& request, std::function<void(Reply)> on_reply, ErrorHandler on_error) {
    send_request(request, expect<Reply>(std::move(on_reply), std::move(on_error)));
  }

  /// Runs the loop until the reply arrives, and throws if it is an error. Do not call in a handler.
  template <class Reply>
  Reply ask_and_wait(const Message& request) {
    std::optional<Reply> reply;
    std::optional<Error> error;
    ask<Reply>(
        request, [&](Reply got) { reply = std::move(got); },
        [&](const Error& got) { error = got; });
    loop_.run_until([&] { return reply || error; });
    if (!reply) throw_error(error.value_or(Error()));
    return std::move(*reply);
  }

  /// An exception from the handler becomes an error reply.
  void serve(const std::string& type, RequestHandler handler) {
    handlers_[type] = std::move(handler);
  }
  /// Without a throttle, each request is handled as soon as it arrives.
  void set_throttle(Throttle throttle) { throttle_ = std::move(throttle); }
  /// Returns the origin of the request that is being handled.
  const Origin& origin() const { return origin_; }
  /// Runs `work` so that its requests are not attributed to any client.
  void without_origin(auto&& work) { with_origin({}, work); }
  /// The handler is called once, before the pending requests fail.
  void on_lost(ErrorHandler handler) { on_lost_ = std::move(handler); }

 private:
  struct PendingRequest {
    ReplyHandler on_reply;
    Origin origin;
    /// Set only if the request may have to be resent after a reconnect.
    std::optional<Envelope> request;
  };

  void with_origin(const Origin& inner, auto&& work) {
    const Origin outer = std::exchange(origin_, inner);
    work();
    origin_ = outer;
  }
  void send_request(const Message& request, ReplyHandler on_reply);
  void send(Envelope envelope);
  void receive(std::string_view bytes);
  void handle_request(const Envelope& request);
  void on_connected();
  void on_disconnected();
  void fail(const Error& error);

  EventLoop& loop_;
  std::chrono::seconds timeout_;
  /// The prefix of idempotency keys. It is empty unless the connection reconnects.
  std::string key_prefix_;
  std::uint64_t last_id_ = 0;
  std::map<std::uint64_t, PendingRequest> pending_;
  std::map<std::string, RequestHandler> handlers_;
  Throttle throttle_;
  Origin origin_;
  ErrorHandler on_lost_;
  bool is_reconnecting_ = false;
  std::optional<Error> failure_;
  EventLoop::Subscription deadline_;
  ClientSocket socket_;
};

}  // namespace throng::proto
