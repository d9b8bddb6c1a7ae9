#include "controller/switchboard.h"

#include "base/text.h"

namespace throng::controller {
namespace {

using proto::Envelope;
using proto::Error;

constexpr std::chrono::milliseconds probe_period{200};

}  // namespace

Switchboard::Switchboard(proto::EventLoop& loop, const std::string& endpoint, Trace& trace)
    : trace_(trace),
      socket_(proto::Socket::listen(
          loop, endpoint,
          [this](const std::string& peer, std::string_view bytes) { receive(peer, bytes); })),
      probing_(loop.every(probe_period, [this] { drop_the_dead(); })) {
  own_handlers_[proto::type_of<proto::Register>()] =
      [this](const std::string& peer, std::string_view payload, const proto::Responder& respond) {
        enrol(peer, proto::parse<proto::Register>(payload));
        respond(proto::Done());
        const auto [first, last] = awaited_.equal_range(name_of(peer));
        std::for_each(first, last, [](const auto& entry) { entry.second(proto::Done()); });
        awaited_.erase(first, last);
        on_change_();
      };
  answer<proto::AwaitService>(
      [this](const auto& request, const auto&, const auto& respond) { await(request, respond); });
}

void Switchboard::receive(const std::string& peer, std::string_view bytes) {
  Envelope envelope;
  try {
    proto::parse_into(envelope, bytes);
  } catch (const proto::MalformedMessage& error) {
    return reply(peer, 0, proto::wrap(proto::error_for(error)));
  }
  if (envelope.protocol() != proto::protocol_version) {
    const std::string why =
        fmt::format("this cluster speaks protocol {}, and the message is in protocol {}",
                    proto::protocol_version, envelope.protocol());
    return reply(peer, envelope.id(),
                 proto::wrap(proto::make_error(Error::PROTOCOL_MISMATCH, why)));
  }
  if (!envelope.has_reply_to()) return route(peer, std::move(envelope));

  const auto request = in_flight_.find(envelope.reply_to());
  if (request != in_flight_.end() && request->second.service == name_of(peer)) {
    in_flight_.extract(request).mapped().on_reply(envelope);
  }
}

void Switchboard::route(const std::string& peer, Envelope request) {
  const std::uint64_t id = request.id();
  const proto::Responder respond = [this, peer, id](const proto::Message& message) {
    reply(peer, id, proto::wrap(message));
  };
  if (const auto own = own_handlers_.find(request.type()); own != own_handlers_.end()) {
    return proto::handle(
        [&](std::string_view payload, const auto& to) { own->second(peer, payload, to); },
        request.payload(), respond);
  }
  const auto answerer = answerers_.find(request.type());
  if (answerer == answerers_.end() || !services_.contains(answerer->second))
    return respond(no_taker_for(request.type()));

  const std::string service = answerer->second;
  trace_.note(Trace::Kind::request, name_of(peer), service, request.type(), request.payload());
  send_request(service, std::move(request), [this, peer, id, service](const Envelope& answer) {
    trace_.note(Trace::Kind::reply, service, name_of(peer), answer.type(), answer.payload());
    reply(peer, id, answer);
  });
}

void Switchboard::reply(const std::string& peer, std::uint64_t request_id, Envelope reply) {
  reply.set_reply_to(request_id);
  socket_.send(peer, reply.SerializeAsString());  // An asker who has left misses nothing.
}

void Switchboard::ask(const std::string& service, const proto::Message& request,
                      proto::ReplyHandler on_reply) {
  Envelope envelope = proto::wrap(request);
  trace_.count("controller", service, envelope.type(), envelope.payload().size());
  send_request(service, std::move(envelope),
               [this, service, on_reply = std::move(on_reply)](const Envelope& answer) {
                 trace_.count(service, "controller", answer.type(), answer.payload().size());
                 on_reply(answer);
               });
}

void Switchboard::send_request(const std::string& service, Envelope request,
                               proto::ReplyHandler on_reply) {
  request.set_id(++last_id_);
  in_flight_[last_id_] = {service, std::move(on_reply)};
  socket_.send(peer_by_name_.at(service),
               request.SerializeAsString());  // If it has gone, the next probe tells.
}

void Switchboard::tell_all(const proto::Message& message) {
  const std::string bytes = proto::wrap(message).SerializeAsString();
  for (const auto& [peer, name] : name_by_peer_) {
    socket_.send(peer, bytes);
  }
}

void Switchboard::enrol(const std::string& peer, const proto::Register& registration) {
  const std::string& name = registration.service();
  if (name.empty()) throw InputError("a service needs a name");
  if (name_by_peer_.contains(peer))
    throw InputError("this connection is registered already, as {}", name_of(peer));
  if (services_.contains(name)) throw InputError("a service named {} is registered already", name);
  if (!registration.keeps_time() && !registration.receives().empty()) {
    throw InputError("only a service that keeps time can receive posts");
  }
  const auto check_are_free = [&](const auto& types,
                                  const std::map<std::string, std::string>& takers) {
    for (const std::string& type : types) {
      const auto taker = takers.find(type);
      if (own_handlers_.contains(type)) throw InputError("{} is taken by the controller", type);
      if (taker != takers.end() && services_.contains(taker->second))
        throw InputError("{} is taken by {}", type, taker->second);
    }
  };
  check_are_free(registration.answers(), answerers_);
  check_are_free(registration.receives(), receivers_);

  for (auto* takers : {&answerers_, &receivers_}) {
    std::erase_if(*takers, [&](const auto& entry) { return entry.second == name; });
    for (const std::string& type :
         takers == &answerers_ ? registration.answers() : registration.receives()) {
      (*takers)[type] = name;
    }
  }
  services_[name] = registration;
  name_by_peer_[peer] = name;
  peer_by_name_[name] = peer;
}

void Switchboard::await(const proto::AwaitService& request, const proto::Responder& respond) {
  if (services_.contains(request.service())) return respond(proto::Done());
  awaited_.emplace(request.service(), respond);
}

void Switchboard::drop_the_dead() {
  const std::string probe = proto::wrap(proto::Probe()).SerializeAsString();
  std::vector<std::string> dead;
  for (const auto& [peer, name] : name_by_peer_) {
    if (!socket_.send(peer, probe)) dead.push_back(name);
  }
  for (const std::string& name : dead) {
    name_by_peer_.erase(peer_by_name_.extract(name).mapped());
    services_.erase(name);
  }

  std::vector<InFlight> orphans;
  std::erase_if(in_flight_, [&](const auto& entry) {
    if (!services_.contains(entry.second.service)) orphans.push_back(entry.second);
    return !services_.contains(entry.second.service);
  });
  for (const InFlight& orphan : orphans) {
    orphan.on_reply(proto::wrap(
        proto::make_error(Error::SERVICE_GONE, orphan.service + " stopped before it answered")));
  }
  if (!dead.empty()) on_change_();
}

std::string Switchboard::name_of(const std::string& peer) const {
  const auto found = name_by_peer_.find(peer);
  return found == name_by_peer_.end() ? "" : found->second;
}

std::string Switchboard::receiver_of(const std::string& type) const {
  const auto found = receivers_.find(type);
  return found != receivers_.end() && services_.contains(found->second) ? found->second : "";
}

Error Switchboard::no_taker_for(const std::string& type) const {
  NearMatch match(type);
  for (const auto* takers : {&answerers_, &receivers_}) {
    for (const auto& [known, service] : *takers) {
      if (known != type) {
        match.consider(known);
      } else if (!services_.contains(service)) {
        return proto::make_error(Error::SERVICE_GONE,
                                 fmt::format("{}, which took {}, has stopped", service, type));
      } else {
        const char* form = takers == &answerers_ ? "request" : "post";
        return proto::make_error(Error::UNKNOWN_TYPE,
                                 fmt::format("{} takes {} only as a {}", service, type, form));
      }
    }
  }
  return proto::make_error(Error::UNKNOWN_TYPE,
                           fmt::format("nobody answers the type \"{}\"{}", type, match.hint()));
}

}  // namespace throng::controller
