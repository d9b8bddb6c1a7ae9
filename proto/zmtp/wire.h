#pragma once

// The wire format of ZMTP 3.1, ZeroMQ's protocol: https://rfc.zeromq.org/spec/37/

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"

namespace throng::proto::zmtp {

/// The other end has broken the protocol or a limit, so the connection must be closed.
class ProtocolError : public Failure {
 public:
  using Failure::Failure;
};

enum class Refusal : std::uint8_t {
  /// The server does not accept the client's user or key.
  denied,
  /// The server has too many connections.
  full,
  /// Only one end uses keys.
  other_mechanism,
};

class HandshakeRefused : public ProtocolError {
 public:
  explicit HandshakeRefused(Refusal why) : ProtocolError("the handshake was refused"), why_(why) {}

  Refusal why() const { return why_; }

 private:
  Refusal why_;
};

/// One part of a message, or a command.
struct Frame {
  std::string body;
  bool has_more = false;
  bool is_command = false;
};

/// Removes `count` bytes from the front and returns them. Throws ProtocolError if there are fewer.
std::string_view take(std::string_view& bytes, std::size_t count);
std::string to_big_endian(std::uint64_t value, std::size_t size);
std::uint64_t from_big_endian(std::string_view bytes);

inline constexpr std::size_t greeting_size = 64;

std::string make_greeting(std::string_view mechanism, bool as_server);
/// Throws ProtocolError as soon as `start` cannot be the start of a ZMTP 3 greeting.
void check_greeting(std::string_view start);
std::string_view mechanism_of(std::string_view greeting);

std::string make_header(const Frame& frame);
/// A header's size follows from its first byte.
std::size_t header_size(char flags);
/// Sets the frame's flags, and returns the size of its body.
std::uint64_t parse_header(std::string_view header, Frame& frame);

struct Command {
  std::string_view name;
  std::string_view data;

  /// Returns the data. Throws ProtocolError if this is another command.
  std::string_view expect(std::string_view expected) const;
};

std::string make_command(std::string_view name, std::string_view data);
Command parse_command(std::string_view body);

std::string make_error_command(Refusal why);
Refusal refusal_in(const Command& error);

/// The metadata of a handshake, of which only the socket type matters here.
std::string make_metadata(std::string_view socket_type);
std::string_view socket_type_in(std::string_view metadata);

}  // namespace throng::proto::zmtp
