#include "proto/zmtp/wire.h"

#include <algorithm>
#include <cctype>

namespace throng::proto::zmtp {
namespace {

constexpr int more_flag = 1;
constexpr int long_flag = 2;
constexpr int command_flag = 4;

constexpr std::size_t mechanism_offset = 12;
constexpr std::size_t mechanism_size = 20;
constexpr std::string_view socket_type_property = "Socket-Type";
// ZeroMQ reports an error to its program only if the reason is a status code of RFC 27.
constexpr std::string_view status_denied = "400";
constexpr std::string_view status_temporary = "300";

std::string with_size(std::string_view bytes, std::size_t size_bytes) {
  return to_big_endian(bytes.size(), size_bytes).append(bytes);
}

std::string_view take_sized(std::string_view& bytes, std::size_t size_bytes) {
  const std::uint64_t size = from_big_endian(take(bytes, size_bytes));
  return take(bytes, size);
}

}  // namespace

std::string_view take(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size()) throw ProtocolError("a command is cut short");
  const std::string_view front = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return front;
}

std::string to_big_endian(std::uint64_t value, std::size_t size) {
  std::string bytes(size, '\0');
  for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte, value >>= 8) {
    *byte = static_cast<char>(value);
  }
  return bytes;
}

std::uint64_t from_big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) {
    value = value << 8 | static_cast<std::uint8_t>(byte);
  }
  return value;
}

std::string make_greeting(std::string_view mechanism, bool as_server) {
  std::string greeting("\xff\0\0\0\0\0\0\0\0\x7f\x03\x01", mechanism_offset);
  greeting += mechanism;
  greeting.resize(greeting_size);
  greeting[mechanism_offset + mechanism_size] = static_cast<char>(as_server);
  return greeting;
}

// Version 1 has no signature, so a peer that allowed it would read an HTTP request as messages.
void check_greeting(std::string_view start) {
  constexpr std::size_t signature_size = 10;
  const bool is_plausible =
      (start.empty() || start.front() == '\xff') &&
      (start.size() < signature_size || start[signature_size - 1] == '\x7f') &&
      (start.size() <= signature_size || from_big_endian(start.substr(signature_size, 1)) >= 3);
  if (!is_plausible) throw ProtocolError("the peer does not speak ZMTP 3");
}

std::string_view mechanism_of(std::string_view greeting) {
  const std::string_view padded = greeting.substr(mechanism_offset, mechanism_size);
  return padded.substr(0, padded.find('\0'));
}

std::string make_header(const Frame& frame) {
  const auto flags =
      static_cast<char>((frame.has_more ? more_flag : 0) | (frame.is_command ? command_flag : 0) |
                        (frame.body.size() > UINT8_MAX ? long_flag : 0));
  return flags + to_big_endian(frame.body.size(), header_size(flags) - 1);
}

std::size_t header_size(char flags) {
  return (flags & long_flag) != 0 ? 9 : 2;
}

std::uint64_t parse_header(std::string_view header, Frame& frame) {
  frame.has_more = (header.front() & more_flag) != 0;
  frame.is_command = (header.front() & command_flag) != 0;
  return from_big_endian(header.substr(1));
}

std::string_view Command::expect(std::string_view expected) const {
  if (name != expected) throw ProtocolError("the command {} was expected", expected);
  return data;
}

std::string make_command(std::string_view name, std::string_view data) {
  return with_size(name, 1).append(data);
}

Command parse_command(std::string_view body) {
  const std::string_view name = take_sized(body, 1);
  return {name, body};
}

std::string make_error_command(Refusal why) {
  return make_command("ERROR",
                      with_size(why == Refusal::full ? status_temporary : status_denied, 1));
}

Refusal refusal_in(const Command& error) {
  return error.data == with_size(status_temporary, 1) ? Refusal::full : Refusal::denied;
}

std::string make_metadata(std::string_view socket_type) {
  return with_size(socket_type_property, 1) + with_size(socket_type, 4);
}

std::string_view socket_type_in(std::string_view metadata) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  while (!metadata.empty()) {
    const std::string_view name = take_sized(metadata, 1);
    const std::string_view value = take_sized(metadata, 4);
    if (std::ranges::equal(name, socket_type_property, {}, lower, lower)) return value;
  }
  return "";
}

}  // namespace throng::proto::zmtp
