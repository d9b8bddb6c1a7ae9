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
  enum class OnLoss : std::uint8_t {
    give_up,
    /// Waits for the cluster to be restored, and sends what is unanswered again, with its key.
    reconnect,
  };

  /// Decides when a request from that client is dealt with.
  using Gate = std::function<void(std::uint64_t client, std::function<void()> deal)>;

  /// Gives up if no controller has answered within `patience`.
  Connection(EventLoop& loop, const Address& address, std::chrono::seconds patience,
             OnLoss on_loss = OnLoss::give_up);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// Asked while a request is being dealt with, it is on behalf of the same client, and so is
  /// whatever the two handlers ask.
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
  /// Without one, each request is dealt with as it comes.
  void set_gate(Gate gate) { gate_ = std::move(gate); }
  /// Of the request that is being dealt with.
  const Origin& origin() const { return origin_; }
  /// What `work` asks is for no client.
  void on_own_behalf(auto&& work) {
    const Origin outer = std::exchange(origin_, {});
    work();
    origin_ = outer;
  }
  /// Called once, before the requests in flight fail.
  void on_lost(ErrorHandler handler) { on_lost_ = std::move(handler); }

 private:
  struct Waiting {
    ReplyHandler on_reply;
    Origin origin;
    /// Only if it may have to be sent again.
    std::optional<Envelope> request;
  };

  void send_request(const Message& request, ReplyHandler on_reply);
  void send(Envelope envelope);
  void receive(std::string_view bytes);
  void deal_with(const Envelope& request);
  void note(Socket::Link link);
  void lose(const Error& error);

  EventLoop& loop_;
  Address address_;
  std::chrono::seconds patience_;
  /// Empty unless it reconnects.
  std::string key_prefix_;
  std::uint64_t last_id_ = 0;
  std::map<std::uint64_t, Waiting> waiting_;
  std::map<std::string, RequestHandler> handlers_;
  Gate gate_;
  Origin origin_;
  ErrorHandler on_lost_;
  bool was_lost_ = false;
  std::optional<Error> loss_;
  EventLoop::Subscription deadline_;
  Socket socket_;
};

}  // namespace throng::proto
