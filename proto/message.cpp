#include "proto/message.h"

#include <google/protobuf/stubs/logging.h>

#include "base/text.h"
#include "proto/limits.h"

namespace throng::proto {

void parse_into(Message& message, std::string_view bytes) {
  const google::protobuf::LogSilencer log_silencer;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    throw MalformedMessage("the message is not a valid {}", message.GetTypeName());
  }
}

void require_write_access(const Origin& origin) {
  if (origin.role() == OBSERVER) throw Forbidden("an observer's key can change nothing");
}

Envelope wrap(const Message& message) {
  if (message.ByteSizeLong() > max_payload_bytes)
    throw Failure("a {} of over 2 GiB cannot be sent", message.GetTypeName());
  Envelope envelope;
  envelope.set_protocol(protocol_version);
  envelope.set_type(message.GetTypeName());
  envelope.set_payload(message.SerializeAsString());
  return envelope;
}

Error make_error(Error::Code code, std::string_view message) {
  Error error;
  error.set_code(code);
  error.set_message(to_valid_utf8(message));
  return error;
}

Error error_for(const std::exception& exception) {
  Error::Code code = Error::INTERNAL;
  if (is_a<InputError>(exception)) code = Error::REFUSED;
  if (is_a<MalformedMessage>(exception)) code = Error::MALFORMED;
  if (is_a<Forbidden>(exception)) code = Error::FORBIDDEN;
  return make_error(code, exception.what());
}

void throw_error(const Error& error) {
  if (error.code() == Error::REFUSED || error.code() == Error::FORBIDDEN)
    throw InputError("{}", error.message());
  throw Failure("{}", error.message());
}

void handle(const RequestHandler& handler, std::string_view payload, const Responder& respond) {
  try {
    handler(payload, respond);
  } catch (const std::exception& exception) {
    respond(error_for(exception));
  }
}

}  // namespace throng::proto
