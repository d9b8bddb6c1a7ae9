#pragma once

#include <deque>
#include <string>
#include <unordered_map>

#include "base/time.h"

namespace throng::controller {

/// The keys of the latest journalled requests, by which a request that is sent again is recognised.
class RecentKeys {
 public:
  struct Entry {
    Tick tick = 0;
    bool is_command = false;
  };

  /// Only an unanswered request is sent again, and the router admits no more than this many.
  static constexpr std::size_t capacity = 1 << 16;

  RecentKeys() = default;
  RecentKeys(const RecentKeys&) = delete;
  RecentKeys& operator=(const RecentKeys&) = delete;
  ~RecentKeys() = default;

  /// Forgets the oldest key if there is no room.
  void add(const std::string& key, Entry entry) {
    const auto [stored, is_new] = by_key_.insert_or_assign(key, entry);
    if (is_new) oldest_first_.push_back(&stored->first);
    if (oldest_first_.size() <= capacity) return;
    by_key_.erase(by_key_.find(*oldest_first_.front()));
    oldest_first_.pop_front();
  }
  /// Returns null for an unknown key.
  const Entry* find(const std::string& key) const {
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? nullptr : &found->second;
  }
  std::size_t size() const { return by_key_.size(); }

 private:
  std::unordered_map<std::string, Entry> by_key_;
  std::deque<const std::string*> oldest_first_;
};

}  // namespace throng::controller
