#include "proto/connection.h"

namespace throng::proto {

Connection::Connection(EventLoop& loop, const std::string& endpoint, std::chrono::seconds patience)
    : loop_(loop),
      deadline_(
          loop.after(patience, [this, endpoint] { lose("no cluster answers at " + endpoint); })),
      socket_(Socket::connect(
          loop, endpoint, [this](const std::string&, std::string_view bytes) { receive(bytes); },
          [this](bool is_connected) {
            deadline_ = nullptr;
            if (!is_connected) lose("the cluster has stopped");
          })) {}

void Connection::send_request(const Message& request, ReplyHandler on_reply) {
  if (loss_) return on_reply(wrap(*loss_));
  Envelope envelope = wrap(request);
  envelope.set_id(++last_id_);
  waiting_[last_id_] = std::move(on_reply);
  socket_.send("", envelope.SerializeAsString());
}

void Connection::receive(std::string_view bytes) {
  const auto envelope = parse<Envelope>(bytes);
  if (envelope.has_reply_to()) {
    if (auto entry = waiting_.extract(envelope.reply_to())) entry.mapped()(envelope);
    return;
  }
  const Responder respond = [this, id = envelope.id()](const Message& message) {
    Envelope reply = wrap(message);
    reply.set_reply_to(id);
    socket_.send("", reply.SerializeAsString());
  };
  const auto handler = handlers_.find(envelope.type());
  if (handler == handlers_.end()) {
    return respond(
        make_error(Error::UNKNOWN_TYPE, "this service does not answer " + envelope.type()));
  }
  handle(handler->second, envelope.payload(), respond);
}

void Connection::lose(const std::string& why) {
  if (loss_) return;
  const Error error = make_error(Error::SERVICE_GONE, why);
  loss_ = error;
  for (const auto& [id, on_reply] : std::exchange(waiting_, {})) {
    on_reply(wrap(error));
  }
  if (on_lost_) on_lost_(error);
}

}  // namespace throng::proto
