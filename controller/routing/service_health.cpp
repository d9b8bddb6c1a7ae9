// The part of MessageRouter that registers services and checks their health.

#include "controller/routing/message_router.h"
#include "proto/limits.h"
#include "proto/service/launcher_protocol.h"
#include "proto/service/service.h"

namespace throng::controller {

MessageRouter::MessageRouter(proto::EventLoop& loop, Trace& trace,
                             std::chrono::milliseconds patience)
    : trace_(trace),
      patience_probes_(std::max<std::uint64_t>(patience / probe_period, 1)),
      socket_(proto::Socket::listen(loop, {proto::max_envelope_bytes},
                                    std::bind_front(&MessageRouter::receive, this))),
      probe_timer_(loop.every(probe_period, [this] { probe(); })) {
  answer<proto::Register>(
      [this](const auto& registration, const Requester& requester,
             const proto::Responder& respond) {
        register_service(registration, requester);
        respond(proto::Done());
        const auto [first, last] = awaited_.equal_range(requester.peer.service);
        std::for_each(first, last, [](const auto& entry) { entry.second(proto::Done()); });
        awaited_.erase(first, last);
        hooks_.on_change(registry_.services().at(requester.peer.service));
      },
      true);
  answer<proto::AwaitService>(
      [this](const auto& request, const Requester& requester, const proto::Responder& respond) {
        require_service_role(requester.peer, request.service());
        if (services_.contains(request.service())) return respond(proto::Done());
        awaited_.emplace(request.service(), respond);
      },
      true);
}

void MessageRouter::require_service_role(const Peer& peer, const std::string& name) {
  if (peer.role != proto::LOCAL && peer.role != proto::SERVICE) {
    throw proto::Forbidden("only a service's key can do that, and this is an {}'s",
                           proto::name_of(peer.role));
  }
  if (name.size() > proto::max_key_bytes)
    throw InputError("a service's name can be at most {} bytes long", proto::max_key_bytes);
}

void MessageRouter::register_service(const proto::Register& registration,
                                     const Requester& requester) {
  Peer& peer = requester.peer;
  require_service_role(peer, registration.service());
  if (!peer.service.empty())
    throw InputError("this connection is registered already, as {}", peer.service);
  if (!peer.built_in_name.empty() && peer.built_in_name != registration.service())
    throw InputError("this connection has joined as {}", peer.built_in_name);
  peer.service = registry_.add(registration, !peer.built_in_name.empty());
  services_[peer.service] = peers_.at(peer.address);
}

void MessageRouter::probe() {
  constexpr std::chrono::seconds idle_peer_timeout{10};
  ++probes_;
  trace_.event_buffer().expire_readers(std::chrono::steady_clock::now());
  const std::string bytes = proto::wrap(proto::Probe()).SerializeAsString();
  for (const auto& [name, service] : std::map(services_)) {
    if (const std::string why = check_health(*service, bytes); !why.empty())
      drop_service(service, why);
  }
  const auto now = std::chrono::steady_clock::now();
  std::erase_if(peers_, [&](const auto& entry) {
    const auto& [address, peer] = entry;
    return peer.use_count() == 1 && now - peer->admission.last_message_time() > idle_peer_timeout &&
           socket_.backlog(address) == 0 &&
           (peer->built_in_name.empty() || socket_.is_disconnected(address, bytes));
  });
}

void MessageRouter::add_service_health(proto::Traffic& traffic) const {
  for (const auto& [name, registration] : registry_.services()) {
    *traffic.add_services() = registration;
    const auto known =
        std::ranges::find(*traffic.mutable_health(), name, &proto::Traffic::Health::service);
    proto::Traffic::Health& health =
        known == traffic.mutable_health()->end() ? *traffic.add_health() : *known;
    const PeerPtr& service = services_.at(name);
    // Built-in services answer probes. External services are judged by their oldest request.
    std::uint64_t since = service->built_in_name.empty() ? probes_ : service->last_message_probe;
    for (const auto& [id, flight] : in_flight_) {
      if (flight.service != service) continue;
      health.set_unanswered(health.unanswered() + 1);
      if (service->built_in_name.empty()) since = std::min(since, flight.sent_at_probe);
    }
    health.set_service(name);
    health.set_waited_seconds(
        std::chrono::duration<float>(probe_period * (probes_ - since)).count());
    health.set_state(health.waited_seconds() > 1 ? "late" : "ok");
  }
}

std::string MessageRouter::check_health(const Peer& service, const std::string& probe) {
  const bool is_core_service = proto::is_core(service.service);
  if (socket_.is_disconnected(service.address, probe)) {
    if (is_core_service)
      throw proto::PeerLost("{} has stopped; start the cluster again to restore the run",
                            service.service);
    return "stopped";
  }
  if (service.admission.is_dropped()) return "was dropped";

  // Built-in services answer probes. An external service is late only if the clock waits for it.
  std::uint64_t since = service.built_in_name.empty() ? probes_ : service.last_message_probe;
  if (service.built_in_name.empty() && registry_.services().at(service.service).keeps_time()) {
    for (const auto& [id, flight] : in_flight_) {
      if (flight.service.get() == &service && !flight.target.peer)
        since = std::min(since, flight.sent_at_probe);
    }
  }
  if (is_core_service) since = std::max(since, health_checks_since_.value_or(probes_));
  if (probes_ - since <= patience_probes_) return "";
  const std::string timeout_reason =
      fmt::format("was silent for {:g} s",
                  std::chrono::duration<double>(probe_period * patience_probes_).count());
  if (is_core_service) throw proto::PeerUnresponsive("{} {}", service.service, timeout_reason);
  return timeout_reason;
}

void MessageRouter::drop_service(const PeerPtr& service, const std::string& why) {
  const proto::Register registration = registry_.services().at(service->service);
  registry_.remove(service->service);
  services_.erase(service->service);
  send_reply(*service, 0,
             proto::wrap(proto::make_error(proto::Error::DROPPED,
                                           "this service is no longer registered: it " + why)));
  hooks_.on_change(registration);

  std::vector<std::uint64_t> orphans;
  for (const auto& [id, flight] : in_flight_) {
    if (flight.service == service) orphans.push_back(id);
  }
  std::sort(orphans.begin(), orphans.end());
  const proto::Error error = proto::make_error(
      proto::Error::SERVICE_GONE, fmt::format("{} {} before it answered", service->service, why));
  for (const std::uint64_t id : orphans) {
    complete_request(in_flight_.extract(id).mapped(), proto::wrap(error));
  }
  service->service.clear();
  service->built_in_name.clear();
}

}  // namespace throng::controller
