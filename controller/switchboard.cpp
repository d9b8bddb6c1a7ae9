// The part of MessageRouter that routes requests and replies. See also service_health.cpp.

#include "controller/switchboard.h"

#include "proto/limits.h"

namespace throng::controller {

using proto::Envelope;
using proto::Error;

void Switchboard::receive(const std::string& address, proto::Role role, std::string_view bytes) {
  PeerPtr& entry = peers_[address];
  // A connection can choose its address, so it may reuse the address of a closed connection.
  if (!entry || entry->role != role) entry = std::make_shared<Peer>(address, ++last_peer_, role);
  const PeerPtr peer = entry;
  peer->heard_at_probe = probes_;
  peer->admission.note_heard(std::chrono::steady_clock::now(),
                             peer->admission.is_dropped() && socket_.backlog(address) == 0);
  if (peer->admission.is_dropped()) return;

  std::optional<Envelope> envelope;
  try {
    envelope = read(*peer, bytes);
  } catch (const InputError& error) {
    return rebuke(*peer, bytes.size(), 0, proto::error_for(error));
  }
  if (!envelope) return;
  if (envelope->protocol() != proto::protocol_version) {
    const std::string why =
        fmt::format("this cluster speaks protocol {}, and the message is in protocol {}",
                    proto::protocol_version, envelope->protocol());
    return rebuke(*peer, bytes.size(), envelope->id(),
                  proto::make_error(Error::PROTOCOL_MISMATCH, why));
  }
  if (!envelope->has_reply_to()) return admit(peer, std::move(*envelope));

  if (peer->service.empty() && peer->own_name.empty()) {
    return rebuke(*peer, bytes.size(), 0,
                  proto::make_error(Error::REFUSED, "only a registered service can reply"));
  }
  const auto request = in_flight_.find(envelope->reply_to());
  if (request != in_flight_.end() && request->second.service == peer)
    conclude(in_flight_.extract(request).mapped(), std::move(*envelope));
}

std::optional<Envelope> Switchboard::read(Peer& peer, std::string_view bytes) {
  auto envelope = proto::parse<Envelope>(bytes);
  if (!envelope.continues() && peer.pieces.empty()) return envelope;
  std::string pieces = std::exchange(peer.pieces, {});
  if (peer.service.empty() && peer.own_name.empty())
    throw InputError("only a service can send a payload in pieces");
  if (pieces.size() + envelope.payload().size() > proto::largest_payload)
    throw InputError("a payload can be at most 2 GiB");
  pieces += envelope.payload();
  if (envelope.continues()) {
    peer.pieces = std::move(pieces);
    return std::nullopt;
  }
  envelope.set_payload(std::move(pieces));
  return envelope;
}

void Switchboard::rebuke(Peer& peer, std::size_t bytes, std::uint64_t request, const Error& why) {
  peer.admission.note_misuse(bytes);
  send_reply(peer, request, proto::wrap(why));
}

void Switchboard::admit(const PeerPtr& peer, Envelope request) {
  constexpr std::size_t most_unanswered = 1 << 16;
  constexpr std::size_t most_unanswered_bytes = 256 << 20;
  Debt debt{peer, request.id()};
  const bool is_own = !peer->own_name.empty();
  if (!is_own) {
    const std::size_t bytes = request.payload().size() + request.type().size();
    if (bytes > proto::largest_request || request.key().size() > proto::longest_key) {
      const std::string why = fmt::format("a request can be at most {} MiB, and its key {} bytes",
                                          proto::largest_request >> 20, proto::longest_key);
      return rebuke(*peer, bytes, request.id(), proto::make_error(Error::REFUSED, why));
    }
    if (unanswered_ >= most_unanswered || unanswered_bytes_ > most_unanswered_bytes) {
      return rebuke(*peer, bytes, request.id(),
                    proto::make_error(Error::BUSY, "the cluster has too many requests unanswered"));
    }
    const bool is_for_the_run =
        is_own_type(request.type()) || !registry_.has_answerer(request.type());
    if (const auto refusal =
            peer->admission.admit(bytes, is_for_the_run, peer->admission.last_heard()))
      return settle(debt, proto::wrap(*refusal));
    debt.bytes = bytes;
    ++unanswered_;
    unanswered_bytes_ += bytes;
  }

  // Only a service may forward a client's origin, and only a built-in service may have no origin.
  const bool is_passed_on = !peer->service.empty() && request.has_origin();
  if (!is_passed_on) request.clear_origin();
  if (!is_own) {
    proto::Origin& origin = *request.mutable_origin();
    origin.set_client(peer->number);
    if (!is_passed_on) {
      origin.set_role(peer->role);
      origin.set_key(request.key());
    }
  }
  request.clear_key();
  route(debt, std::move(request));
}

void Switchboard::open() {
  auto held = *std::exchange(held_, std::nullopt);
  for (auto& [debt, request] : held) {
    route(debt, std::move(request));
  }
}

void Switchboard::route(const Debt& debt, Envelope request) {
  const auto own = own_handlers_.find(request.type());
  const bool is_from_a_client = debt.peer->service.empty() && debt.peer->own_name.empty();
  if (held_ && is_from_a_client && (own == own_handlers_.end() || !own->second.is_urgent)) {
    held_->emplace_back(debt, std::move(request));
    return;
  }
  if (own != own_handlers_.end()) {
    const Asker asker{*debt.peer, request.origin()};
    return proto::handle(
        [&](std::string_view payload, const auto& to) { own->second.handle(payload, asker, to); },
        request.payload(),
        [this, debt](const proto::Message& message) { settle(debt, proto::wrap(message)); });
  }
  const std::string* service = registry_.next_answerer(request.type());
  if (service == nullptr) return settle(debt, proto::wrap(registry_.no_taker_for(request.type())));
  forward(debt, services_.at(*service), std::move(request));
}

void Switchboard::forward(const Debt& debt, const PeerPtr& service, Envelope request) {
  if (request.origin().role() == proto::OBSERVER &&
      !registry_.is_open_to_observers(service->service, request.type())) {
    return settle(debt, proto::wrap(proto::make_error(
                            Error::FORBIDDEN, "an observer's key cannot send " + request.type())));
  }
  if (debt.bytes && socket_.backlog(service->address) > proto::largest_backlog) {
    return settle(debt, proto::wrap(proto::make_error(
                            Error::BUSY, service->service + " is behind with its requests")));
  }

  InFlight flight{service, debt};
  if (debt.peer->service.empty() && !request.origin().key().empty()) {
    flight.key = request.origin().key();
    if (const auto earlier = in_flight_by_key_.find(flight.key);
        earlier != in_flight_by_key_.end()) {
      return in_flight_.at(earlier->second).repeats.push_back(debt);
    }
    if (const auto tick = hooks_.applied_at(flight.key))
      request.mutable_origin()->set_applied_at(*tick);
  }
  trace_.note(Trace::Kind::request, debt.peer->service, service->service, request.type(),
              request.payload());
  send_request(std::move(flight), std::move(request));
}

void Switchboard::ask(const std::string& service, const proto::Message& request,
                      proto::ReplyHandler on_reply) {
  Envelope envelope = proto::wrap(request);
  trace_.count("controller", service, envelope.type(), envelope.payload().size());
  send_request({.service = services_.at(service), .on_reply = std::move(on_reply)},
               std::move(envelope));
}

void Switchboard::send_request(InFlight flight, Envelope request) {
  request.set_id(++last_id_);
  // If the service has disconnected, the next probe detects that.
  socket_.send(flight.service->address, request.SerializeAsString());
  flight.sent_at_probe = probes_;
  if (!flight.key.empty()) in_flight_by_key_[flight.key] = last_id_;
  in_flight_[last_id_] = std::move(flight);
}

void Switchboard::conclude(const InFlight& flight, Envelope reply) {
  const std::string& service = flight.service->service;
  if (!flight.debt.peer) {
    trace_.count(service, "controller", reply.type(), reply.payload().size());
    return flight.on_reply(reply);
  }
  if (!flight.key.empty()) in_flight_by_key_.erase(flight.key);
  trace_.note(Trace::Kind::reply, service, flight.debt.peer->service, reply.type(),
              reply.payload());
  for (const Debt& repeat : flight.repeats) {
    settle(repeat, reply);
  }
  settle(flight.debt, std::move(reply));
}

void Switchboard::settle(const Debt& debt, Envelope reply) {
  if (debt.bytes) {
    debt.peer->admission.note_answered(*debt.bytes);
    --unanswered_;
    unanswered_bytes_ -= *debt.bytes;
  }
  send_reply(*debt.peer, debt.request, std::move(reply));
}

void Switchboard::send_reply(Peer& peer, std::uint64_t request, Envelope reply) {
  constexpr std::size_t small_reply = 1024;
  if (peer.admission.is_dropped()) return;
  const bool is_behind =
      peer.own_name.empty() && socket_.backlog(peer.address) > proto::largest_backlog;
  peer.admission.note_reply(is_behind);
  if (const auto dismissal = peer.admission.take_dismissal()) {
    request = 0;
    reply = proto::wrap(*dismissal);
  } else if (is_behind && reply.payload().size() > small_reply) {
    reply = proto::wrap(proto::make_error(Error::BUSY, "earlier replies have not been read"));
  }
  reply.set_reply_to(request);
  socket_.send(peer.address, reply.SerializeAsString());  // The caller may have disconnected.
}

void Switchboard::tell_all(const proto::Message& message) {
  const std::string bytes = proto::wrap(message).SerializeAsString();
  for (const auto& [address, peer] : peers_) {
    if (!peer->service.empty() || !peer->own_name.empty()) socket_.send(address, bytes);
  }
}

}  // namespace throng::controller
