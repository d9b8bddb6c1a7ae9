#pragma once

#include <chrono>
#include <deque>
#include <map>

#include "base/time.h"
#include "proto/files.pb.h"
#include "proto/monitoring.pb.h"

namespace throng::controller {

/// The latest events and messages, for monitors to read at their own pace. It holds nothing back
/// for a reader, who learns from the numbers what they have missed.
class Bulletin {
 public:
  using Time = std::chrono::steady_clock::time_point;

  static constexpr std::size_t most_items = 1 << 16;
  static constexpr std::size_t most_bytes = 16 << 20;

  Bulletin();

  /// For a run that goes on from a checkpoint, after that many events. `last` are the last of them,
  /// which a monitor may have yet to read.
  void restore(std::uint64_t count, proto::EventBatch last);
  std::uint64_t epoch() const { return epoch_; }
  std::uint64_t events_so_far() const { return events_.first + events_.items.size(); }
  void add(proto::Event event) { events_.add(std::move(event)); }
  /// Without a reader of late they are only numbered, and `make` is not called.
  void add_message(auto&& make) {
    if (wants_messages_) return messages_.add(make());
    ++messages_.first;
  }

  proto::Bulletin read(const proto::GetBulletin& request, std::uint64_t reader, Time now);
  /// Forgets those who have not asked for a while.
  void forget_readers(Time now);
  bool has_readers() const { return !readers_.empty(); }

 private:
  template <class Item>
  struct Ring {
    std::uint64_t first = 0;
    std::deque<Item> items;
    std::size_t bytes = 0;

    void add(Item item) {
      bytes += items.emplace_back(std::move(item)).ByteSizeLong();
      for (; items.size() > most_items || bytes > most_bytes; items.pop_front(), ++first) {
        bytes -= items.front().ByteSizeLong();
      }
    }
  };

  struct Reader {
    Time asked_at;
    bool wants_messages = false;
  };

  std::uint64_t epoch_;
  Ring<proto::Event> events_;
  Ring<proto::Bulletin::Message> messages_;
  std::map<std::uint64_t, Reader> readers_;
  bool wants_messages_ = false;
};

}  // namespace throng::controller
