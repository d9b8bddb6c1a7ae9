#include "proto/zmtp/session.h"

#include <algorithm>

#include "base/check.h"

namespace throng::proto::zmtp {
namespace {

/// Moves input to `buffer` until that has `size` bytes. Returns whether it has.
bool fill_up(std::string& buffer, std::size_t size, std::string_view& input) {
  buffer += take(input, std::min(size - buffer.size(), input.size()));
  return buffer.size() == size;
}

}  // namespace

Session::Session(Side side, std::unique_ptr<Mechanism> mechanism, std::size_t max_message_bytes)
    : side_(side), mechanism_(std::move(mechanism)), max_message_bytes_(max_message_bytes) {
  output_.push(mechanism_->greeting());
}

std::optional<std::string> Session::read(std::string_view& input) try {
  if (stage_ == Stage::greeting) read_greeting(input);
  while (std::optional<Frame> frame = read_frame(input)) {
    if (stage_ == Stage::handshake) {
      continue_handshake(parse_command(frame->body));
    } else if (auto message = handle_traffic(std::move(*frame))) {
      return message;
    }
  }
  return std::nullopt;
} catch (const HandshakeRefused& refused) {
  // A client sees another mechanism for itself, in the greeting.
  if (side_ == Side::server && refused.why() != Refusal::other_mechanism)
    write_handshake(make_error_command(refused.why()));
  throw;
}

void Session::read_greeting(std::string_view& input) {
  const bool is_whole = fill_up(header_, greeting_size, input);
  check_greeting(header_);
  if (!is_whole) return;
  if (mechanism_of(header_) != mechanism_of(mechanism_->greeting()))
    throw HandshakeRefused(Refusal::other_mechanism);
  header_.clear();
  stage_ = Stage::handshake;
  write_handshake(mechanism_->start(make_metadata(side_ == Side::server ? "ROUTER" : "DEALER")));
}

std::optional<Frame> Session::read_frame(std::string_view& input) {
  if (input.empty()) return std::nullopt;
  if (!frame_bytes_) {
    const char flags = header_.empty() ? input.front() : header_.front();
    if (!fill_up(header_, header_size(flags), input)) return std::nullopt;
    frame_bytes_ = parse_header(header_, frame_);
    header_.clear();
    if (*frame_bytes_ > max_frame_bytes()) throw ProtocolError("a message is too large");
  }
  // A header alone allocates nothing, so that the caller can first make room for the frame.
  if (frame_.body.size() + input.size() > small_frame_bytes) frame_.body.reserve(*frame_bytes_);
  if (!fill_up(frame_.body, *frame_bytes_, input)) return std::nullopt;
  frame_bytes_.reset();
  return std::exchange(frame_, {});
}

std::size_t Session::max_frame_bytes() const {
  if (stage_ != Stage::traffic) return small_frame_bytes;
  return max_message_bytes_ - discarded_bytes_ + mechanism_->overhead();
}

void Session::continue_handshake(const Command& command) {
  if (command.name == "ERROR") throw HandshakeRefused(refusal_in(command));
  Mechanism::Step step = mechanism_->answer(command);
  write_handshake(std::move(step.command));
  if (!step.peer_metadata) return;
  const std::string_view type = socket_type_in(*step.peer_metadata);
  if (type != "ROUTER" && !(side_ == Side::server && (type == "DEALER" || type == "REQ")))
    throw ProtocolError("the peer has the wrong type of socket");
  needs_delimiter_ = type == "REQ";
  stage_ = Stage::traffic;
}

std::optional<std::string> Session::handle_traffic(Frame frame) {
  mechanism_->decrypt(frame);
  if (frame.is_command) {
    constexpr std::size_t time_to_live_size = 2;
    constexpr std::size_t max_context_size = 16;
    Command command = parse_command(frame.body);
    // Any traffic answers a heartbeat, so answers cannot pile up for a peer that does not read.
    if (command.name == "PING" && output_.empty()) {
      take(command.data, time_to_live_size);
      write_traffic({.body = make_command("PONG", command.data.substr(0, max_context_size)),
                     .is_command = true});
    }
    return std::nullopt;
  }
  if (!frame.has_more) {
    discarded_bytes_ = discarded_parts_ = 0;
    return std::move(frame.body);
  }
  discarded_bytes_ += frame.body.size();
  if (++discarded_parts_ == max_parts) throw ProtocolError("a message has too many parts");
  return std::nullopt;
}

void Session::write(std::string message) {
  THRONG_ASSERT(has_completed_handshake());
  if (needs_delimiter_) write_traffic({.has_more = true});
  write_traffic({std::move(message)});
}

void Session::write_handshake(std::string command) {
  if (!command.empty()) write_frame({.body = std::move(command), .is_command = true});
}

void Session::write_traffic(Frame frame) {
  mechanism_->encrypt(frame);
  write_frame(std::move(frame));
}

void Session::write_frame(Frame frame) {
  output_.push(make_header(frame));
  output_.push(std::move(frame.body));
}

}  // namespace throng::proto::zmtp
