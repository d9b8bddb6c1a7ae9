#pragma once

#include <unordered_map>

#include "controller/monitoring/trace.h"
#include "controller/routing/admission_control.h"
#include "controller/routing/service_registry.h"
#include "proto/transport/server_socket.h"

namespace throng::controller {

/// Routes each request to the service that has registered its type, and routes the reply back. A
/// request gets an error if it cannot be delivered, is not allowed, or loses its service.
class MessageRouter {
 public:
  /// One connection.
  struct Peer {
    std::string address;
    std::uint64_t number = 0;
    proto::Role role = proto::LOCAL;
    /// The name that the peer joined with, if it is one of Throng's built-in services.
    std::string built_in_name;
    /// The service name; empty unless the peer has registered.
    std::string service;
    AdmissionControl admission;
    /// The chunks received so far of a payload that spans several envelopes.
    std::string chunks;
    /// That payload has grown too large, so its chunks are discarded.
    bool has_lost_chunks = false;
    std::uint64_t last_message_probe = 0;

    bool is_built_in() const { return !built_in_name.empty(); }
    bool is_client() const { return service.empty() && !is_built_in(); }
  };

  /// The sender of a request that the controller answers itself.
  struct Caller {
    Peer& peer;
    const proto::Origin& origin;
    const proto::Responder& respond;
  };
  template <class Request>
  using Handler = std::function<void(const Request&, const Caller&)>;

  /// Called when a service has registered or been removed.
  std::function<void(const proto::Register&)> on_change = [](auto&&) {};
  /// Returns the tick of the journalled command with this key.
  std::function<std::optional<Tick>(const std::string&)> applied_at;

  /// A service that the clock depends on is dropped after `patience` without a response. If it is a
  /// core service, the event loop throws.
  MessageRouter(proto::EventLoop& loop, Trace& trace, std::chrono::milliseconds patience);

  std::string bind(const std::string& endpoint, const proto::Keyring* keyring) {
    return socket_.bind(endpoint, keyring);
  }

  /// Registers a handler in the controller. Clients' requests for it wait until `open`.
  template <class Request>
  void answer(const Handler<Request>& handler) {
    registry_.reserve(proto::type_of<Request>());
    local_handlers_[proto::type_of<Request>()] = [handler](auto payload, const Caller& caller) {
      handler(proto::parse<Request>(payload), caller);
    };
  }
  /// Like `answer`, but no request waits.
  template <class Request>
  void answer_at_once(const Handler<Request>& handler) {
    answer<Request>(handler);
    urgent_types_.insert(proto::type_of<Request>());
  }
  /// Throws unless the peer may act as a service and `name` is a valid service name.
  static void require_service_role(const Peer& peer, const std::string& name);
  /// Throng's own services are free of the limits on a connection.
  void accept_as_built_in(Peer& peer, const std::string& name);

  /// Starts routing clients' requests, which are held until this call.
  void open();
  /// Until this call, core services may take as long as they need.
  void start_health_checks() { checks_since_ = probes_; }

  /// Sends the controller's own request to a service, which must be registered.
  void ask(const std::string& service, const proto::Message& request, proto::ReplyHandler on_reply);
  /// Sends every service a message that needs no reply.
  void broadcast(const proto::Message& message);
  /// Handles a message as if it had come through the socket.
  void receive(const std::string& address, proto::Role role, std::string_view bytes);

  const ServiceRegistry& registry() const { return registry_; }
  bool has_requests_in_flight() const { return !in_flight_.empty(); }
  /// Adds the registered services and their health to `traffic`.
  void add_service_health(proto::Traffic& traffic) const;

 private:
  using PeerPtr = std::shared_ptr<Peer>;

  /// The peer and request that a reply must go to.
  struct ReplyTarget {
    PeerPtr peer;
    std::uint64_t request = 0;
    /// The request's size. It is unset if the request does not count towards the peer's limits.
    std::optional<std::size_t> bytes;
  };

  struct InFlight {
    PeerPtr service;
    /// If `target` has no peer, the controller made the request, and `on_reply` is set.
    ReplyTarget target;
    proto::ReplyHandler on_reply;
    std::string key;
    /// Copies of the request that were sent with the same key before it was answered.
    std::vector<ReplyTarget> duplicates;
    std::uint64_t sent_at_probe = 0;
  };

  void forget(const std::string& address);
  /// Returns nullopt for a chunk that does not complete its payload. Throws InputError.
  std::optional<proto::Envelope> read(const PeerPtr& peer, std::string_view bytes);
  std::size_t room_for_chunks(const PeerPtr& service) const;
  /// Sends an error for a message that is not a request, is malformed, or is too large.
  void reject(Peer& peer, std::size_t bytes, std::uint64_t request, proto::Envelope why);
  void admit(const PeerPtr& peer, proto::Envelope request);
  void route(const ReplyTarget& target, proto::Envelope request);
  void forward(const ReplyTarget& target, const PeerPtr& service, proto::Envelope request);
  void send_request(InFlight flight, proto::Envelope request);
  void complete_request(const InFlight& flight, proto::Envelope reply);
  void reply_to_requester(const ReplyTarget& target, proto::Envelope reply);
  void send_reply(Peer& peer, std::uint64_t request, proto::Envelope reply);

  void register_service(const proto::Register& registration, const Caller& caller);
  void probe();
  /// Returns what is wrong with the service, if anything. For a core service, throws instead.
  std::string check_health(const Peer& service, const std::string& probe);
  /// A built-in service answers probes. Any other is judged by its oldest request that is awaited.
  std::uint64_t silent_since(const Peer& service, auto&& is_awaited) const;
  std::set<std::uint64_t> requests_to(const PeerPtr& service) const;
  void drop_service(const PeerPtr& service, const std::string& why);

  Trace& trace_;
  /// Silence is counted in probes, so that no service times out while the machine is suspended.
  std::uint64_t patience_;
  std::uint64_t probes_ = 0;
  std::optional<std::uint64_t> checks_since_;
  ServiceRegistry registry_;
  std::unordered_map<std::string, Handler<std::string_view>> local_handlers_;
  std::set<std::string> urgent_types_;
  std::unordered_map<std::string, PeerPtr> peers_;
  std::map<std::string, PeerPtr> services_;
  std::multimap<std::string, proto::Responder> awaited_;
  /// Clients' requests that wait for `open`. It is unset afterwards.
  std::optional<std::vector<std::pair<ReplyTarget, proto::Envelope>>> held_{std::in_place};
  std::uint64_t last_id_ = 0;
  std::uint64_t last_peer_ = 0;
  /// Totals over all connections that have limits, including closed connections.
  std::size_t unanswered_ = 0;
  std::size_t unanswered_bytes_ = 0;
  std::unordered_map<std::uint64_t, InFlight> in_flight_;
  std::unordered_map<std::string, std::uint64_t> in_flight_by_key_;
  proto::ServerSocket socket_;
  proto::EventLoop::Subscription probe_timer_;
};

}  // namespace throng::controller
