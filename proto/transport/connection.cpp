#include "proto/transport/connection.h"

#include "proto/limits.h"

namespace throng::proto {

Connection::Connection(EventLoop& loop, const Address& address, std::chrono::seconds timeout,
                       OnLoss on_loss)
    : loop_(loop),
      timeout_(timeout),
      key_prefix_(on_loss == OnLoss::reconnect ? make_key().public_key.substr(0, 20) : ""),
      socket_(loop, address,
              {.on_message = [this](std::string_view bytes) { receive(bytes); },
               .on_connected = [this] { on_connected(); },
               .on_lost = [this] { on_disconnected(); },
               .on_refused = [this](const Error& why) { fail(why); }}) {
  const Error error = make_error(Error::SERVICE_GONE, "no cluster answers at " + address.endpoint);
  deadline_ = loop.after(timeout, [this, error] { fail(error); });
}

void Connection::on_connected() {
  deadline_ = nullptr;
  if (!std::exchange(is_reconnecting_, false)) return;
  for (const auto& [id, pending] : pending_) {
    send(*pending.request);
  }
}

void Connection::on_disconnected() {
  const auto give_up = [this] { fail(make_error(Error::SERVICE_GONE, "the cluster has stopped")); };
  if (key_prefix_.empty()) return give_up();
  is_reconnecting_ = true;
  deadline_ = loop_.after(timeout_, give_up);
}

void Connection::send_request(const Message& request, ReplyHandler on_reply) {
  if (failure_) return on_reply(wrap(*failure_));
  Envelope envelope = wrap(request);
  envelope.set_id(++last_id_);
  if (origin_.client() != 0) *envelope.mutable_origin() = origin_;
  PendingRequest& pending = pending_[last_id_] = {std::move(on_reply), origin_};
  if (!key_prefix_.empty()) {
    envelope.set_key(fmt::format("{}-{}", key_prefix_, last_id_));
    pending.request = envelope;
  }
  if (!is_reconnecting_) send(std::move(envelope));
}

void Connection::send(Envelope envelope) {
  constexpr std::size_t chunk_size = max_envelope_bytes / 2;
  std::string_view rest = envelope.payload();
  for (; rest.size() > chunk_size; rest.remove_prefix(chunk_size)) {
    Envelope chunk;
    chunk.set_protocol(protocol_version);
    chunk.set_continues(true);
    chunk.set_payload(rest.data(), chunk_size);
    socket_.send(chunk.SerializeAsString());
  }
  if (rest.size() < envelope.payload().size()) envelope.set_payload(std::string(rest));
  socket_.send(envelope.SerializeAsString());
}

void Connection::receive(std::string_view bytes) {
  auto envelope = parse<Envelope>(bytes);
  if (!envelope.has_reply_to()) {
    if (!throttle_ || !envelope.has_origin()) return handle_request(envelope);
    const std::uint64_t client = envelope.origin().client();
    return throttle_(client, [this, request = std::move(envelope)] { handle_request(request); });
  }
  if (auto entry = pending_.extract(envelope.reply_to())) {
    with_origin(entry.mapped().origin, [&] { entry.mapped().on_reply(envelope); });
  } else if (envelope.reply_to() == 0 && envelope.type() == type_of<Error>()) {
    fail(parse<Error>(envelope.payload()));
  }
}

void Connection::handle_request(const Envelope& request) {
  const Responder respond = [this, id = request.id()](const Message& message) {
    Envelope reply = wrap(message);
    reply.set_reply_to(id);
    send(std::move(reply));
  };
  const auto handler = handlers_.find(request.type());
  if (handler == handlers_.end()) {
    if (request.id() == 0) return;
    return respond(
        make_error(Error::UNKNOWN_TYPE, "this service does not answer " + request.type()));
  }
  with_origin(request.origin(), [&] { handle(handler->second, request.payload(), respond); });
}

void Connection::fail(const Error& error) {
  if (failure_) return;
  failure_ = error;
  const auto unanswered = std::exchange(pending_, {});
  if (on_lost_) on_lost_(error);
  for (const auto& [id, pending] : unanswered) {
    pending.on_reply(wrap(error));
  }
}

}  // namespace throng::proto
