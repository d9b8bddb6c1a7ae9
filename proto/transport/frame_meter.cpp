#include "proto/transport/frame_meter.h"

#include <algorithm>

namespace throng::proto {
namespace {

constexpr std::size_t greeting_size = 64;
constexpr std::size_t max_handshake_frame_bytes = 8 << 10;
constexpr std::size_t curve_overhead_bytes = 33;
/// What ZeroMQ needs to hold a frame, besides its bytes.
constexpr std::size_t frame_overhead_bytes = 128;

}  // namespace

FrameMeter::FrameMeter(bool is_encrypted, std::size_t max_message_bytes)
    : encryption_bytes_(is_encrypted ? curve_overhead_bytes : 0),
      max_frame_bytes_(max_message_bytes + encryption_bytes_),
      handshake_frames_left_(is_encrypted ? 2 : 1) {}

std::size_t FrameMeter::pass(std::string_view bytes, std::size_t room) {
  std::size_t passed = 0;
  while (passed < bytes.size() && !is_broken_) {
    if (const std::size_t body = std::min(body_bytes_left_, bytes.size() - passed)) {
      body_bytes_left_ -= body;
      passed += body;
      continue;
    }
    const auto byte = static_cast<std::uint8_t>(bytes[passed]);
    if (!(greeting_bytes_ < greeting_size ? pass_greeting(byte) : pass_header(byte, room))) break;
    ++passed;
  }
  return passed;
}

// ZMTP 1 has no signature, so ZeroMQ would read an HTTP request as its messages.
bool FrameMeter::pass_greeting(std::uint8_t byte) {
  const std::size_t at = greeting_bytes_++;
  is_broken_ = (at == 0 && byte != 0xff) || (at == 9 && byte != 0x7f) || (at == 10 && byte < 3);
  return !is_broken_;
}

bool FrameMeter::pass_header(std::uint8_t byte, std::size_t& room) {
  constexpr int long_flag = 2;
  if (length_bytes_left_ == 0) {
    length_ = 0;
    length_bytes_left_ = (byte & long_flag) != 0 ? 8 : 1;
    return true;
  }
  const std::uint64_t length = length_ << 8 | byte;
  if (length_bytes_left_ == 1 && !pass_frame(length, room)) return false;
  length_ = length;
  --length_bytes_left_;
  return true;
}

bool FrameMeter::pass_frame(std::uint64_t size, std::size_t& room) {
  is_broken_ = size > (handshake_frames_left_ > 0 ? max_handshake_frame_bytes : max_frame_bytes_);
  if (is_broken_) return false;
  if (handshake_frames_left_ > 0) {
    --handshake_frames_left_;
  } else {
    const std::size_t cost = size + frame_overhead_bytes;
    if (cost > room) return false;
    room -= cost;
    charge_ += cost;
    charged_frames_.push_back(size);
  }
  body_bytes_left_ = size;
  return true;
}

void FrameMeter::credit(std::size_t part_bytes) {
  const auto part = std::ranges::find(charged_frames_, part_bytes + encryption_bytes_);
  if (part == charged_frames_.end()) return;
  for (auto count = part - charged_frames_.begin(); count >= 0; --count) {
    charge_ -= charged_frames_.front() + frame_overhead_bytes;
    charged_frames_.pop_front();
  }
}

}  // namespace throng::proto
