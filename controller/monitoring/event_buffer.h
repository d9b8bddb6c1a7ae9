#pragma once

#include <chrono>
#include <deque>
#include <map>

#include "proto/files.pb.h"
#include "proto/monitoring.pb.h"

namespace throng::controller {

/// Buffers the latest events and messages, for monitors to read at their own pace. The buffer never
/// waits for a reader. A slow reader detects what it has missed from the sequence numbers.
class EventBuffer {
 public:
  using Time = std::chrono::steady_clock::time_point;

  static constexpr std::size_t max_items = 1 << 16;
  static constexpr std::size_t max_bytes = 16 << 20;

  /// Resumes from a checkpoint that was taken after `count` events. `last` holds the latest of
  /// those events, which a monitor may not have read yet.
  void restore(std::uint64_t count, proto::EventBatch last);
  std::uint64_t epoch() const { return epoch_; }
  std::uint64_t event_count() const { return events_.first + events_.items.size(); }
  void add(proto::Event event) { events_.add(std::move(event)); }
  /// If no recent reader wants messages, only the number advances, and `make` is not called.
  void add_message(auto&& make) {
    if (wants_messages_) return messages_.add(make());
    ++messages_.first;
  }

  proto::Bulletin read(const proto::GetBulletin& request, std::uint64_t reader, Time now);
  /// Removes the readers that have not read for a few seconds.
  void expire_readers(Time now);
  bool has_readers() const { return !readers_.empty(); }

 private:
  template <class Item>
  struct Ring {
    std::uint64_t first = 0;
    std::deque<Item> items;
    std::size_t bytes = 0;

    void add(Item item) {
      bytes += items.emplace_back(std::move(item)).ByteSizeLong();
      for (; items.size() > max_items || bytes > max_bytes; items.pop_front(), ++first) {
        bytes -= items.front().ByteSizeLong();
      }
    }
  };

  struct Reader {
    Time last_read_at;
    bool wants_messages = false;
  };

  std::uint64_t epoch_ = std::chrono::system_clock::now().time_since_epoch().count();
  Ring<proto::Event> events_;
  Ring<proto::Bulletin::Message> messages_;
  std::map<std::uint64_t, Reader> readers_;
  bool wants_messages_ = false;
};

}  // namespace throng::controller
