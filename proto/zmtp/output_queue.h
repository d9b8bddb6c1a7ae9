#pragma once

#include <deque>
#include <string>
#include <string_view>

namespace throng::proto::zmtp {

/// Bytes that wait to be sent. Small pieces are joined, so that one system call sends many
/// messages, and large ones are never copied.
class OutputQueue {
 public:
  void push(std::string bytes) {
    constexpr std::size_t max_joined_bytes = 64 << 10;
    held_bytes_ += bytes.size();
    if (!pieces_.empty() && pieces_.back().size() + bytes.size() <= max_joined_bytes) {
      pieces_.back() += bytes;
    } else {
      pieces_.push_back(std::move(bytes));
    }
  }

  bool empty() const { return pieces_.empty(); }
  /// A piece counts in full until its last byte has been sent.
  std::size_t held_bytes() const { return held_bytes_; }
  std::string_view front() const { return std::string_view(pieces_.front()).substr(sent_); }

  /// Removes some or all of the bytes that `front` returned.
  void pop(std::size_t count) {
    sent_ += count;
    if (sent_ < pieces_.front().size()) return;
    held_bytes_ -= sent_;
    sent_ = 0;
    pieces_.pop_front();
  }

 private:
  std::deque<std::string> pieces_;
  std::size_t sent_ = 0;
  std::size_t held_bytes_ = 0;
};

}  // namespace throng::proto::zmtp
