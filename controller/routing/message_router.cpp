// The part of MessageRouter that routes requests and replies. See also service_health.cpp.

#include "controller/routing/message_router.h"

#include "proto/limits.h"

namespace throng::controller {

using proto::Envelope;
using proto::Error;

void MessageRouter::receive(const std::string& address, proto::Role role, std::string_view bytes) {
  PeerPtr& entry = peers_[address];
  // A connection can choose its address, so it may reuse the address of a closed connection.
  if (!entry || entry->role != role) entry = std::make_shared<Peer>(address, ++last_peer_, role);
  const PeerPtr peer = entry;
  peer->last_message_probe = probes_;
  peer->admission.on_message(std::chrono::steady_clock::now(),
                             peer->admission.is_dropped() && socket_.backlog(address) == 0);
  if (peer->admission.is_dropped()) return;

  std::optional<Envelope> envelope;
  try {
    envelope = read(*peer, bytes);
  } catch (const InputError& error) {
    return reject(*peer, bytes.size(), 0, proto::error_for(error));
  }
  if (!envelope) return;
  if (envelope->protocol() != proto::protocol_version) {
    const std::string why =
        fmt::format("this cluster speaks protocol {}, and the message is in protocol {}",
                    proto::protocol_version, envelope->protocol());
    return reject(*peer, bytes.size(), envelope->id(),
                  proto::make_error(Error::PROTOCOL_MISMATCH, why));
  }
  if (!envelope->has_reply_to()) return admit(peer, std::move(*envelope));

  if (peer->service.empty() && peer->built_in_name.empty()) {
    return reject(*peer, bytes.size(), 0,
                  proto::make_error(Error::REFUSED, "only a registered service can reply"));
  }
  const auto request = in_flight_.find(envelope->reply_to());
  if (request != in_flight_.end() && request->second.service == peer)
    complete_request(in_flight_.extract(request).mapped(), std::move(*envelope));
}

std::optional<Envelope> MessageRouter::read(Peer& peer, std::string_view bytes) {
  auto envelope = proto::parse<Envelope>(bytes);
  if (!envelope.continues() && peer.chunks.empty()) return envelope;
  std::string chunks = std::exchange(peer.chunks, {});
  if (peer.service.empty() && peer.built_in_name.empty())
    throw InputError("only a service can send a payload in pieces");
  if (chunks.size() + envelope.payload().size() > proto::max_payload_bytes)
    throw InputError("a payload can be at most 2 GiB");
  chunks += envelope.payload();
  if (envelope.continues()) {
    peer.chunks = std::move(chunks);
    return std::nullopt;
  }
  envelope.set_payload(std::move(chunks));
  return envelope;
}

void MessageRouter::reject(Peer& peer, std::size_t bytes, std::uint64_t request, const Error& why) {
  peer.admission.on_violation(bytes);
  send_reply(peer, request, proto::wrap(why));
}

void MessageRouter::admit(const PeerPtr& peer, Envelope request) {
  constexpr std::size_t max_total_unanswered = 1 << 16;
  constexpr std::size_t max_total_unanswered_bytes = 256 << 20;
  ReplyTarget target{peer, request.id()};
  const bool is_built_in = !peer->built_in_name.empty();
  if (!is_built_in) {
    const std::size_t bytes = request.payload().size() + request.type().size();
    if (bytes > proto::max_request_bytes || request.key().size() > proto::max_key_bytes) {
      const std::string why = fmt::format("a request can be at most {} MiB, and its key {} bytes",
                                          proto::max_request_bytes >> 20, proto::max_key_bytes);
      return reject(*peer, bytes, request.id(), proto::make_error(Error::REFUSED, why));
    }
    if (unanswered_ >= max_total_unanswered || unanswered_bytes_ > max_total_unanswered_bytes) {
      return reject(*peer, bytes, request.id(),
                    proto::make_error(Error::BUSY, "the cluster has too many requests unanswered"));
    }
    const bool is_rate_limited =
        is_built_in_type(request.type()) || !registry_.has_request_handler(request.type());
    if (const auto refusal =
            peer->admission.admit(bytes, is_rate_limited, peer->admission.last_message_time()))
      return reply_to_requester(target, proto::wrap(*refusal));
    target.bytes = bytes;
    ++unanswered_;
    unanswered_bytes_ += bytes;
  }

  // Only a service may forward a client's origin, and only a built-in service may have no origin.
  const bool is_forwarded = !peer->service.empty() && request.has_origin();
  if (!is_forwarded) request.clear_origin();
  if (!is_built_in) {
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
  const auto local = local_handlers_.find(request.type());
  const bool is_from_a_client = target.peer->service.empty() && target.peer->built_in_name.empty();
  if (held_ && is_from_a_client && (local == local_handlers_.end() || !local->second.is_urgent)) {
    held_->emplace_back(target, std::move(request));
    return;
  }
  if (local != local_handlers_.end()) {
    const Requester requester{*target.peer, request.origin()};
    return proto::handle([&](std::string_view payload,
                             const auto& to) { local->second.handle(payload, requester, to); },
                         request.payload(),
                         [this, target](const proto::Message& message) {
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
      !registry_.is_open_to_observers(service->service, request.type())) {
    return reply_to_requester(
        target, proto::wrap(proto::make_error(Error::FORBIDDEN,
                                              "an observer's key cannot send " + request.type())));
  }
  if (target.bytes && socket_.backlog(service->address) > proto::max_backlog_bytes) {
    return reply_to_requester(
        target, proto::wrap(proto::make_error(Error::BUSY,
                                              service->service + " is behind with its requests")));
  }

  InFlight flight{service, target};
  if (target.peer->service.empty() && !request.origin().key().empty()) {
    flight.key = request.origin().key();
    if (const auto earlier = in_flight_by_key_.find(flight.key);
        earlier != in_flight_by_key_.end()) {
      return in_flight_.at(earlier->second).duplicates.push_back(target);
    }
    if (const auto tick = hooks_.applied_at(flight.key))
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
      peer.built_in_name.empty() && socket_.backlog(peer.address) > proto::max_backlog_bytes;
  peer.admission.on_reply(is_backlogged);
  if (const auto drop_error = peer.admission.take_drop_error()) {
    request = 0;
    reply = proto::wrap(*drop_error);
  } else if (is_backlogged && reply.payload().size() > small_reply) {
    reply = proto::wrap(proto::make_error(Error::BUSY, "earlier replies have not been read"));
  }
  reply.set_reply_to(request);
  socket_.send(peer.address, reply.SerializeAsString());  // The caller may have disconnected.
}

void MessageRouter::broadcast(const proto::Message& message) {
  const std::string bytes = proto::wrap(message).SerializeAsString();
  for (const auto& [address, peer] : peers_) {
    if (!peer->service.empty() || !peer->built_in_name.empty()) socket_.send(address, bytes);
  }
}

}  // namespace throng::controller
