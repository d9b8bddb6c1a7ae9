#pragma once

#include <unordered_map>

#include "controller/stored_run.h"
#include "proto/background_job.h"

namespace throng::controller {

/// Everything that was done to a run from outside. The disk is waited for on another thread, and
/// one wait serves all the entries that have come meanwhile.
class Journal {
 public:
  Journal(proto::EventLoop& loop, const StoredRun& stored);

  /// The tick of the command with that key, or the one that the clock was to reach by it.
  std::optional<Tick> find(const std::string& key) const;
  std::optional<Tick> find_command(const std::string& key) const;
  void add(const proto::JournalEntry& entry);
  std::uint64_t size() const { return size_; }
  /// Calls `then` once the disk has all that was added, which may be at once. Calls keep their
  /// order.
  void when_flushed(std::function<void()> then);

 private:
  struct Effect {
    Tick tick = 0;
    bool is_command = false;
  };

  void remember(const proto::JournalEntry& entry);
  void flush();

  RecordWriter file_;
  std::uint64_t size_ = 0;
  std::unordered_map<std::string, Effect> by_key_;
  std::vector<std::string> unwritten_;
  std::vector<std::function<void()>> waiting_;
  proto::BackgroundJob job_;
};

}  // namespace throng::controller
