#include "proto/transport/connector.h"

#include "proto/transport/endpoint.h"

namespace throng::proto {

Connector::Connector(EventLoop& loop, LinkSet& links, Address address, ErrorHandler on_refused)
    : loop_(loop), links_(links), address_(std::move(address)), on_refused_(std::move(on_refused)) {
  connect();
}

void Connector::connect() {
  Descriptor connection = connect_to(address_.endpoint);
  if (!connection.is_open()) {
    if (errno != EACCES) return retry();
    return on_refused_(make_error(
        Error::FORBIDDEN, address_.endpoint + " belongs to another user, and is closed to you"));
  }
  const std::optional<Key>& key = address_.key;
  links_.add(links_.make_status(), std::move(connection),
             key ? zmtp::curve_client(key_bytes(key->secret_key), key_bytes(key->server_key))
                 : zmtp::null_mechanism(),
             [this](std::optional<zmtp::Refusal> refusal) {
               refusal ? on_refused_(explain(*refusal)) : retry();
             });
}

void Connector::retry() {
  retry_timer_ = loop_.after(std::chrono::milliseconds(10), [this] { connect(); });
}

Error Connector::explain(zmtp::Refusal refusal) const {
  const auto error = [&](Error::Code code, const char* why) {
    return make_error(code, address_.endpoint + why);
  };
  if (refusal == zmtp::Refusal::full) return error(Error::BUSY, " has too many connections");
  if (address_.key) return error(Error::FORBIDDEN, " does not take this key");
  if (refusal == zmtp::Refusal::other_mechanism)
    return error(Error::FORBIDDEN, " takes only keys; give yours with --key FILE");
  return error(Error::FORBIDDEN,
               " belongs to another user, who can let you in by starting the run with --keys");
}

}  // namespace throng::proto
