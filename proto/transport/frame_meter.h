#pragma once

#include <cstdint>
#include <deque>
#include <string_view>

namespace throng::proto {

/// Counts what one connection has sent and ZeroMQ still holds. ZeroMQ delivers only whole messages
/// and does not limit their parts, so the bound has to come before it. The meter reads only the
/// version in the greeting and the frames' lengths (https://rfc.zeromq.org/spec/37/). CURVE hides
/// where a message ends, so the frames stay charged until the socket's owner has taken them.
class FrameMeter {
 public:
  FrameMeter(bool is_encrypted, std::size_t max_message_bytes);

  /// Returns how many of the bytes may pass, if that adds at most `room` to the charge. A frame is
  /// charged whole, before its header passes.
  std::size_t pass(std::string_view bytes, std::size_t room);
  /// Ends the charge for a message's part, and for any heartbeats before it.
  void credit(std::size_t part_bytes);

  std::size_t charge() const { return charge_; }
  /// Nothing more passes once the peer has sent too large a frame, or something other than ZMTP 3.
  bool is_broken() const { return is_broken_; }

 private:
  bool pass_greeting(std::uint8_t byte);
  bool pass_header(std::uint8_t byte, std::size_t& room);
  bool pass_frame(std::uint64_t size, std::size_t& room);

  std::size_t encryption_bytes_;
  std::size_t max_frame_bytes_;
  int handshake_frames_left_;
  std::size_t greeting_bytes_ = 0;
  /// The length of the next frame as far as it has passed, and its bytes that are still to come.
  std::uint64_t length_ = 0;
  int length_bytes_left_ = 0;
  std::size_t body_bytes_left_ = 0;
  std::deque<std::size_t> charged_frames_;
  std::size_t charge_ = 0;
  bool is_broken_ = false;
};

}  // namespace throng::proto
