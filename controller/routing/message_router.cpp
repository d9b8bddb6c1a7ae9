#include "controller/routing/message_router.h"

#include "proto/limits.h"
#include "proto/service/launcher_protocol.h"
#include "proto/service/participant.h"

namespace throng::controller {

using proto::Envelope;
using proto::Error;

static constexpr std::chrono::milliseconds probe_period{200};

static Envelope refusal(Error::Code code, std::string_view why) {
  return proto::wrap(proto::make_error(code, why));
}

MessageRouter::MessageRouter(proto::EventLoop& loop, Trace& trace,
                             std::chrono::milliseconds patience)
    : trace_(trace),
      patience_(std::max<std::uint64_t>(patience / probe_period, 1)),
      socket_(loop, {proto::max_envelope_bytes},
              {.on_message = std::bind_front(&MessageRouter::receive, this),
               .on_close = std::bind_front(&MessageRouter::forget, this)}),
      probe_timer_(loop.every(probe_period, [this] { probe(); })) {
  answer_at_once<proto::Register>(std::bind_front(&MessageRouter::register_service, this));
  answer_at_once<proto::AwaitService>([this](const auto& request, const Caller& caller) {
    require_service_role(caller.peer, request.service());
    if (services_.contains(request.service())) return caller.respond(proto::Done());
    awaited_.emplace(request.service(), caller.respond);
  });
}

void MessageRouter::require_service_role(const Peer& peer, const std::string& name) {
  if (peer.role != proto::LOCAL && peer.role != proto::SERVICE)
    throw proto::Forbidden("only a service's key can do that, and this is an {}'s",
                           proto::name_of(peer.role));
  if (name.size() > proto::max_key_bytes)
    throw InputError("a service's name can be at most {} bytes long", proto::max_key_bytes);
}

void MessageRouter::accept_as_built_in(Peer& peer, const std::string& name) {
  peer.built_in_name = name;
  socket_.exempt(peer.address);
}

void MessageRouter::register_service(const proto::Register& registration, const Caller& caller) {
  Peer& peer = caller.peer;
  require_service_role(peer, registration.service());
  if (!peer.service.empty())
    throw InputError("this connection is registered already, as {}", peer.service);
  if (peer.is_built_in() && peer.built_in_name != registration.service())
    throw InputError("this connection has joined as {}", peer.built_in_name);
  peer.service = registry_.add(registration, peer.is_built_in());
  services_[peer.service] = peers_.at(peer.address);
  caller.respond(proto::Done());
  const auto [first, last] = awaited_.equal_range(peer.service);
  std::for_each(first, last, [](const auto& entry) { entry.second(proto::Done()); });
  awaited_.erase(first, last);
  on_change(registry_.services().at(peer.service));
}

void MessageRouter::receive(const std::string& address, proto::Role role, std::string_view bytes) {
  PeerPtr& entry = peers_[address];
  if (!entry) entry = std::make_shared<Peer>(address, ++last_peer_, role);
  const PeerPtr peer = entry;
  peer->last_message_probe = probes_;
  peer->admission.on_message(std::chrono::steady_clock::now(),
                             peer->admission.is_dropped() && socket_.backlog(address) == 0);
  if (peer->admission.is_dropped()) return;

  std::optional<Envelope> envelope;
  try {
    envelope = read(peer, bytes);
  } catch (const InputError& error) {
    return reject(*peer, bytes.size(), 0, proto::wrap(proto::error_for(error)));
  }
  if (!envelope) return;
  if (envelope->protocol() != proto::protocol_version) {
    const std::string why =
        fmt::format("this cluster speaks protocol {}, and the message is in protocol {}",
                    proto::protocol_version, envelope->protocol());
    return reject(*peer, bytes.size(), envelope->id(), refusal(Error::PROTOCOL_MISMATCH, why));
  }
  if (std::exchange(peer->has_lost_chunks, false)) {
    const Envelope why = refusal(Error::REFUSED, "the payload is over its limit");
    if (!envelope->has_reply_to()) return reject(*peer, bytes.size(), envelope->id(), why);
    envelope->set_type(why.type());
    envelope->set_payload(why.payload());
  }
  if (!envelope->has_reply_to()) return admit(peer, std::move(*envelope));

  if (peer->is_client())
    return reject(*peer, bytes.size(), 0,
                  refusal(Error::REFUSED, "only a registered service can reply"));
  const auto request = in_flight_.find(envelope->reply_to());
  if (request != in_flight_.end() && request->second.service == peer)
    complete_request(in_flight_.extract(request).mapped(), std::move(*envelope));
}

void MessageRouter::forget(const std::string& address) {
  peers_.erase(address);
}

std::optional<Envelope> MessageRouter::read(const PeerPtr& peer, std::string_view bytes) {
  auto envelope = proto::parse<Envelope>(bytes);
  // The limits count these three, so nothing else may be large: not even an unknown field.
  constexpr std::size_t max_other_bytes = 512;
  if (bytes.size() >
      envelope.type().size() + envelope.key().size() + envelope.payload().size() + max_other_bytes)
    throw InputError("an envelope can have at most {} bytes besides its type, key and payload",
                     max_other_bytes);
  if (!envelope.continues() && peer->chunks.empty()) return envelope;
  std::string chunks = std::exchange(peer->chunks, {});
  if (peer->is_client()) throw InputError("only a service can send a payload in pieces");
  if (chunks.size() + envelope.payload().size() > room_for_chunks(peer))
    peer->has_lost_chunks = true;
  if (!peer->has_lost_chunks) {
    chunks += envelope.payload();
    (envelope.continues() ? peer->chunks : *envelope.mutable_payload()) = std::move(chunks);
  }
  if (envelope.continues()) return std::nullopt;
  return envelope;
}

// Only a reply can be larger than a request may be, and external services share the room for that.
std::size_t MessageRouter::room_for_chunks(const PeerPtr& service) const {
  if (service->is_built_in()) return proto::max_payload_bytes;
  const auto is_owed = [&](const auto& entry) { return entry.second.service == service; };
  if (std::ranges::none_of(in_flight_, is_owed)) return proto::max_request_bytes;
  std::size_t room = proto::max_payload_bytes;
  for (const auto& [name, other] : services_) {
    if (!other->is_built_in()) room -= std::min(room, other->chunks.size());
  }
  return room;
}

void MessageRouter::reject(Peer& peer, std::size_t bytes, std::uint64_t request, Envelope why) {
  peer.admission.on_violation(bytes);
  send_reply(peer, request, std::move(why));
}

void MessageRouter::admit(const PeerPtr& peer, Envelope request) {
  constexpr std::size_t max_total_unanswered = 1 << 16;
  constexpr std::size_t max_total_unanswered_bytes = 256 << 20;
  ReplyTarget target{peer, request.id()};
  if (!peer->is_built_in()) {
    const std::size_t bytes = request.payload().size() + request.type().size();
    if (bytes > proto::max_request_bytes || request.key().size() > proto::max_key_bytes) {
      const std::string why = fmt::format("a request can be at most {} MiB, and its key {} bytes",
                                          proto::max_request_bytes >> 20, proto::max_key_bytes);
      return reject(*peer, bytes, request.id(), refusal(Error::REFUSED, why));
    }
    if (unanswered_ >= max_total_unanswered || unanswered_bytes_ > max_total_unanswered_bytes)
      return reject(*peer, bytes, request.id(),
                    refusal(Error::BUSY, "the cluster has too many requests unanswered"));
    const bool is_rate_limited =
        is_built_in_type(request.type()) || !registry_.has_request_handler(request.type());
    if (const auto busy =
            peer->admission.admit(bytes, is_rate_limited, peer->admission.last_message_time()))
      return reply_to_requester(target, proto::wrap(*busy));
    target.bytes = bytes;
    ++unanswered_;
    unanswered_bytes_ += bytes;
  }

  // Only a service may forward a client's origin, and only a built-in service may have no origin.
  const bool is_forwarded = !peer->service.empty() && request.has_origin();
  if (!is_forwarded) request.clear_origin();
  if (!peer->is_built_in()) {
    proto::Origin& origin = *request.mutable_origin();
    origin.set_client(peer->number);
    if (!is_forwarded) {
      origin.set_role(peer->role);
      origin.set_key(request.key());
    }
  }
  request.clear_key();
  route(target, std::move(request));
}

void MessageRouter::open() {
  auto held = *std::exchange(held_, std::nullopt);
  for (auto& [target, request] : held) {
    route(target, std::move(request));
  }
}

void MessageRouter::route(const ReplyTarget& target, Envelope request) {
  if (held_ && target.peer->is_client() && !urgent_types_.contains(request.type()))
    return held_->push_back({target, std::move(request)});
  if (const auto local = local_handlers_.find(request.type()); local != local_handlers_.end()) {
    const auto call = [&](std::string_view payload, const proto::Responder& respond) {
      local->second(payload, {*target.peer, request.origin(), respond});
    };
    return proto::handle(call, request.payload(), [this, target](const proto::Message& message) {
      reply_to_requester(target, proto::wrap(message));
    });
  }
  const std::string* service = registry_.next_request_handler(request.type());
  if (service == nullptr)
    return reply_to_requester(target, proto::wrap(registry_.no_handler_error(request.type())));
  forward(target, services_.at(*service), std::move(request));
}

void MessageRouter::forward(const ReplyTarget& target, const PeerPtr& service, Envelope request) {
  if (request.origin().role() == proto::OBSERVER &&
      !registry_.is_open_to_observers(service->service, request.type()))
    return reply_to_requester(
        target, refusal(Error::FORBIDDEN, "an observer's key cannot send " + request.type()));
  if (target.bytes && socket_.backlog(service->address) > proto::max_backlog_bytes)
    return reply_to_requester(
        target, refusal(Error::BUSY, service->service + " is behind with its requests"));

  InFlight flight{service, target};
  if (target.peer->service.empty() && !request.origin().key().empty()) {
    flight.key = request.origin().key();
    if (in_flight_by_key_.contains(flight.key))
      return in_flight_.at(in_flight_by_key_.at(flight.key)).duplicates.push_back(target);
    if (const auto tick = applied_at ? applied_at(flight.key) : std::nullopt)
      request.mutable_origin()->set_applied_at(*tick);
  }
  trace_.record(Trace::Kind::request, target.peer->service, service->service, request.type(),
                request.payload());
  send_request(std::move(flight), std::move(request));
}

void MessageRouter::ask(const std::string& service, const proto::Message& request,
                        proto::ReplyHandler on_reply) {
  Envelope envelope = proto::wrap(request);
  trace_.count("controller", service, envelope.type(), envelope.payload().size());
  send_request({.service = services_.at(service), .on_reply = std::move(on_reply)},
               std::move(envelope));
}

void MessageRouter::send_request(InFlight flight, Envelope request) {
  request.set_id(++last_id_);
  // If the service has disconnected, the next probe detects that.
  socket_.send(flight.service->address, request.SerializeAsString());
  flight.sent_at_probe = probes_;
  if (!flight.key.empty()) in_flight_by_key_[flight.key] = last_id_;
  in_flight_[last_id_] = std::move(flight);
}

void MessageRouter::complete_request(const InFlight& flight, Envelope reply) {
  const std::string& service = flight.service->service;
  if (!flight.target.peer) {
    trace_.count(service, "controller", reply.type(), reply.payload().size());
    return flight.on_reply(reply);
  }
  if (!flight.key.empty()) in_flight_by_key_.erase(flight.key);
  trace_.record(Trace::Kind::reply, service, flight.target.peer->service, reply.type(),
                reply.payload());
  for (const ReplyTarget& duplicate : flight.duplicates) {
    reply_to_requester(duplicate, reply);
  }
  reply_to_requester(flight.target, std::move(reply));
}

void MessageRouter::reply_to_requester(const ReplyTarget& target, Envelope reply) {
  if (target.bytes) {
    target.peer->admission.on_answered(*target.bytes);
    --unanswered_;
    unanswered_bytes_ -= *target.bytes;
  }
  send_reply(*target.peer, target.request, std::move(reply));
}

void MessageRouter::send_reply(Peer& peer, std::uint64_t request, Envelope reply) {
  constexpr std::size_t small_reply = 1024;
  if (peer.admission.is_dropped()) return;
  const bool is_backlogged =
      !peer.is_built_in() && socket_.backlog(peer.address) > proto::max_backlog_bytes;
  peer.admission.on_reply(is_backlogged);
  if (const auto drop_error = peer.admission.take_drop_error()) {
    request = 0;
    reply = proto::wrap(*drop_error);
  } else if (is_backlogged && reply.payload().size() > small_reply) {
    reply = refusal(Error::BUSY, "earlier replies have not been read");
  }
  reply.set_reply_to(request);
  socket_.send(peer.address, reply.SerializeAsString());  // The caller may have disconnected.
}

void MessageRouter::broadcast(const proto::Message& message) {
  const std::string bytes = proto::wrap(message).SerializeAsString();
  for (const auto& [address, peer] : peers_) {
    if (!peer->is_client()) socket_.send(address, bytes);
  }
}

void MessageRouter::probe() {
  ++probes_;
  trace_.event_buffer().expire_readers(std::chrono::steady_clock::now());
  const std::string bytes = proto::wrap(proto::Probe()).SerializeAsString();
  for (const auto& [name, service] : std::map(services_)) {
    if (const std::string why = check_health(*service, bytes); !why.empty())
      drop_service(service, why);
  }
}

std::uint64_t MessageRouter::silent_since(const Peer& service, auto&& is_awaited) const {
  if (service.is_built_in()) return service.last_message_probe;
  std::uint64_t since = probes_;
  for (const auto& [id, flight] : in_flight_) {
    if (flight.service.get() == &service && is_awaited(flight))
      since = std::min(since, flight.sent_at_probe);
  }
  return since;
}

std::string MessageRouter::check_health(const Peer& service, const std::string& probe) {
  const std::string& name = service.service;
  const bool is_core = proto::is_core(name);
  if (!socket_.is_connected(service.address)) {
    if (!is_core) return "stopped";
    throw proto::PeerLost("{} has stopped; start the cluster again to restore the run", name);
  }
  if (service.admission.is_dropped()) return "was dropped";
  if (socket_.backlog(service.address) == 0) socket_.send(service.address, probe);
  // An external service is late only if the clock waits for it.
  const bool keeps_time = registry_.services().at(name).keeps_time();
  const auto holds_clock = [&](const auto& flight) { return keeps_time && !flight.target.peer; };
  std::uint64_t since = silent_since(service, holds_clock);
  if (is_core) since = std::max(since, checks_since_.value_or(probes_));
  if (probes_ - since <= patience_) return "";
  const std::chrono::duration<double> timeout = probe_period * patience_;
  std::string reason = fmt::format("was silent for {:g} s", timeout.count());
  if (is_core) throw proto::PeerUnresponsive("{} {}", name, reason);
  return reason;
}

void MessageRouter::add_service_health(proto::Traffic& traffic) const {
  auto& all = *traffic.mutable_health();
  for (const auto& [name, service] : services_) {
    *traffic.add_services() = registry_.services().at(name);
    const auto known = std::ranges::find(all, name, &proto::Traffic::Health::service);
    proto::Traffic::Health& health = known == all.end() ? *all.Add() : *known;
    health.set_service(name);
    health.set_unanswered(static_cast<std::uint32_t>(requests_to(service).size()));
    const auto silence = probes_ - silent_since(*service, [](const InFlight&) { return true; });
    health.set_waited_seconds(std::chrono::duration<float>(probe_period * silence).count());
    health.set_state(health.waited_seconds() > 1 ? "late" : "ok");
  }
}

std::set<std::uint64_t> MessageRouter::requests_to(const PeerPtr& service) const {
  std::set<std::uint64_t> ids;
  for (const auto& [id, flight] : in_flight_) {
    if (flight.service == service) ids.insert(id);
  }
  return ids;
}

void MessageRouter::drop_service(const PeerPtr& service, const std::string& why) {
  const proto::Register registration = registry_.services().at(service->service);
  registry_.remove(service->service);
  services_.erase(service->service);
  send_reply(*service, 0,
             refusal(Error::DROPPED, "this service is no longer registered: it " + why));
  on_change(registration);

  const std::string cause = fmt::format("{} {} before it answered", service->service, why);
  for (const std::uint64_t id : requests_to(service)) {
    complete_request(in_flight_.extract(id).mapped(), refusal(Error::SERVICE_GONE, cause));
  }
  std::string().swap(service->chunks);
  service->service.clear();
  service->built_in_name.clear();
}

}  // namespace throng::controller
