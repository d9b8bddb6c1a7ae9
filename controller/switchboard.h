#pragma once

#include <map>

#include "controller/trace.h"
#include "proto/cluster.pb.h"
#include "proto/message.h"
#include "proto/socket.h"

namespace throng::controller {

/// Knows who has registered which types, and carries each request to its service and the reply
/// back. A request that cannot be delivered, or whose service goes away, gets an error.
class Switchboard {
 public:
  /// `sender` is the name of the service that asks, and empty for a client.
  template <class Request>
  using Handler =
      std::function<void(const Request&, const std::string& sender, const proto::Responder&)>;

  Switchboard(proto::EventLoop& loop, const std::string& endpoint, Trace& trace);

  std::string endpoint() const { return socket_.endpoint(); }

  /// For a type that the controller answers itself.
  template <class Request>
  void answer(const Handler<Request>& handler) {
    own_handlers_[proto::type_of<Request>()] = [this, handler](const std::string& peer,
                                                               std::string_view payload,
                                                               const proto::Responder& respond) {
      handler(proto::parse<Request>(payload), name_of(peer), respond);
    };
  }

  /// Asks a service, which must be registered, on the controller's own behalf.
  void ask(const std::string& service, const proto::Message& request, proto::ReplyHandler on_reply);
  /// Sends every service a message that needs no reply.
  void tell_all(const proto::Message& message);

  /// By name.
  const std::map<std::string, proto::Register>& services() const { return services_; }
  /// The service that receives posts of that type, or an empty name.
  std::string receiver_of(const std::string& type) const;
  /// Why a type has nobody to take it.
  proto::Error no_taker_for(const std::string& type) const;
  bool has_requests_in_flight() const { return !in_flight_.empty(); }

  /// Told after a service has come or gone.
  void on_change(std::function<void()> handler) { on_change_ = std::move(handler); }

 private:
  struct InFlight {
    std::string service;
    proto::ReplyHandler on_reply;
  };

  void receive(const std::string& peer, std::string_view bytes);
  void route(const std::string& peer, proto::Envelope request);
  void reply(const std::string& peer, std::uint64_t request_id, proto::Envelope reply);
  void send_request(const std::string& service, proto::Envelope request,
                    proto::ReplyHandler on_reply);
  void enrol(const std::string& peer, const proto::Register& registration);
  void await(const proto::AwaitService& request, const proto::Responder& respond);
  void drop_the_dead();
  std::string name_of(const std::string& peer) const;

  Trace& trace_;
  std::map<std::string,
           std::function<void(const std::string&, std::string_view, const proto::Responder&)>>
      own_handlers_;
  std::map<std::string, proto::Register> services_;
  std::map<std::string, std::string> name_by_peer_;
  std::map<std::string, std::string> peer_by_name_;
  /// Service names by type. A dead service stays listed, so that errors can name it.
  std::map<std::string, std::string> answerers_;
  std::map<std::string, std::string> receivers_;
  std::multimap<std::string, proto::Responder> awaited_;
  std::uint64_t last_id_ = 0;
  std::map<std::uint64_t, InFlight> in_flight_;
  std::function<void()> on_change_;
  proto::Socket socket_;
  proto::EventLoop::Subscription probing_;
};

}  // namespace throng::controller
