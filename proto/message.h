#pragma once

#include <exception>
#include <functional>
#include <string>

#include "base/error.h"
#include "base/record_file.h"
#include "proto/envelope.pb.h"

namespace throng::proto {

inline constexpr std::uint32_t protocol_version = 1;

using Message = google::protobuf::MessageLite;

/// A payload that does not parse as its declared type.
class MalformedMessage : public InputError {
 public:
  using InputError::InputError;
};

/// A request that the sender's key does not allow.
class Forbidden : public InputError {
 public:
  using InputError::InputError;
};

template <class Kind>
bool is_a(const std::exception& error) {
  return dynamic_cast<const Kind*>(&error) != nullptr;
}

/// Throws Forbidden for an observer.
void require_write_access(const Origin& origin);

template <class M>
const std::string& type_of() {
  static const std::string name = M::default_instance().GetTypeName();
  return name;
}

/// Throws MalformedMessage.
void parse_into(Message& message, std::string_view bytes);

template <class M>
M parse(std::string_view bytes) {
  M message;
  parse_into(message, bytes);
  return message;
}

Envelope wrap(const Message& message);
Error make_error(Error::Code code, std::string_view message);
Error error_for(const std::exception& exception);
/// Throws InputError for a refusal, and Failure for anything else.
[[noreturn]] void throw_error(const Error& error);

using ErrorHandler = std::function<void(const Error&)>;
using ReplyHandler = std::function<void(const Envelope&)>;

/// Returns a handler that passes a `Reply` to `on_reply`, and anything else to `on_error`.
template <class Reply>
ReplyHandler expect(std::function<void(Reply)> on_reply, ErrorHandler on_error) {
  return
      [on_reply = std::move(on_reply), on_error = std::move(on_error)](const Envelope& envelope) {
        Reply reply;
        Error error;
        if (envelope.type() == type_of<Reply>() && reply.ParseFromString(envelope.payload())) {
          return on_reply(std::move(reply));
        }
        if (envelope.type() != type_of<Error>() || !error.ParseFromString(envelope.payload())) {
          error = make_error(Error::MALFORMED, "the reply is not a valid " + type_of<Reply>());
        }
        on_error(error);
      };
}

/// Sends the reply to one request, at once or later.
using Responder = std::function<void(const Message&)>;

/// Handles a request whose payload has not been parsed yet.
using RequestHandler = std::function<void(std::string_view payload, const Responder&)>;

/// Runs a handler, and answers with an error if it throws.
void handle(const RequestHandler& handler, std::string_view payload, const Responder& respond);

}  // namespace throng::proto
