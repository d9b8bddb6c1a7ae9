#include "proto/connection.h"

#include "proto/limits.h"

namespace throng::proto {

Connection::Connection(EventLoop& loop, const Address& address, std::chrono::seconds patience,
                       OnLoss on_loss)
    : loop_(loop),
      address_(address),
      patience_(patience),
      key_prefix_(on_loss == OnLoss::reconnect ? make_key().public_key.substr(0, 20) : ""),
      deadline_(loop.after(patience,
                           [this] {
                             lose(make_error(Error::SERVICE_GONE,
                                             "no cluster answers at " + address_.endpoint));
                           })),
      socket_(Socket::connect(
          loop, address, [this](const auto&, Role, std::string_view bytes) { receive(bytes); },
          [this](Socket::Link link) { note(link); })) {}

void Connection::note(Socket::Link link) {
  const auto give_up = [this] { lose(make_error(Error::SERVICE_GONE, "the cluster has stopped")); };
  switch (link) {
    case Socket::Link::made:
      deadline_ = nullptr;
      if (!std::exchange(was_lost_, false)) return;
      for (const auto& [id, waiting] : waiting_) {
        send(*waiting.request);
      }
      return;
    case Socket::Link::lost:
      if (key_prefix_.empty()) return give_up();
      was_lost_ = true;
      deadline_ = loop_.after(patience_, give_up);
      return;
    case Socket::Link::refused:
      return lose(make_error(
          Error::FORBIDDEN,
          address_.key
              ? fmt::format("{} does not take this key", address_.endpoint)
              : fmt::format("{} takes only keys; give yours with --key FILE", address_.endpoint)));
  }
}

void Connection::send_request(const Message& request, ReplyHandler on_reply) {
  if (loss_) return on_reply(wrap(*loss_));
  Envelope envelope = wrap(request);
  envelope.set_id(++last_id_);
  if (origin_.client() != 0) *envelope.mutable_origin() = origin_;
  Waiting& waiting = waiting_[last_id_] = {std::move(on_reply), origin_};
  if (!key_prefix_.empty()) {
    envelope.set_key(fmt::format("{}-{}", key_prefix_, last_id_));
    waiting.request = envelope;
  }
  if (!was_lost_) send(std::move(envelope));
}

void Connection::send(Envelope envelope) {
  constexpr std::size_t piece_size = largest_envelope / 2;
  std::string_view rest = envelope.payload();
  for (; rest.size() > piece_size; rest.remove_prefix(piece_size)) {
    Envelope piece;
    piece.set_protocol(protocol_version);
    piece.set_continues(true);
    piece.set_payload(rest.data(), piece_size);
    socket_.send("", piece.SerializeAsString());
  }
  if (rest.size() < envelope.payload().size()) envelope.set_payload(std::string(rest));
  socket_.send("", envelope.SerializeAsString());
}

void Connection::receive(std::string_view bytes) {
  auto envelope = parse<Envelope>(bytes);
  if (!envelope.has_reply_to()) {
    if (!gate_ || !envelope.has_origin()) return deal_with(envelope);
    const std::uint64_t client = envelope.origin().client();
    return gate_(client, [this, request = std::move(envelope)] { deal_with(request); });
  }
  if (auto entry = waiting_.extract(envelope.reply_to())) {
    const Origin outer = std::exchange(origin_, entry.mapped().origin);
    entry.mapped().on_reply(envelope);
    origin_ = outer;
  } else if (envelope.reply_to() == 0 && envelope.type() == type_of<Error>()) {
    lose(parse<Error>(envelope.payload()));
  }
}

void Connection::deal_with(const Envelope& request) {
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
  const Origin outer = std::exchange(origin_, request.origin());
  handle(handler->second, request.payload(), respond);
  origin_ = outer;
}

void Connection::lose(const Error& error) {
  if (loss_) return;
  loss_ = error;
  const auto unanswered = std::exchange(waiting_, {});
  if (on_lost_) on_lost_(error);
  for (const auto& [id, waiting] : unanswered) {
    waiting.on_reply(wrap(error));
  }
}

}  // namespace throng::proto
