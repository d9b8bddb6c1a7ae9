#pragma once

#include "controller/storage/journal_writer.h"
#include "controller/storage/recent_keys.h"
#include "controller/storage/stored_run.h"
#include "proto/transport/background_job.h"

namespace throng::controller {

/// The durable log of all outside input to a run. Writes and syncs run on another thread, and one
/// sync covers all entries that have arrived since the last. If the journal is deleted or replaced,
/// the event loop throws FatalError, and nothing more is acknowledged.
class Journal {
 public:
  Journal(proto::EventLoop& loop, const StoredRun& stored);

  /// Returns the tick of the command with this key, or the target tick of a clock request.
  std::optional<Tick> find(const std::string& key) const;
  std::optional<Tick> find_command(const std::string& key) const;
  void add(const proto::JournalEntry& entry);
  /// Counts the entries that were ever written, including any that are lost.
  std::uint64_t size() const { return size_; }
  /// Calls `then` once all added entries are on disk. Callbacks run in the order in which they were
  /// given.
  void when_flushed(std::function<void()> then);

 private:
  void index_entry(const proto::JournalEntry& entry);
  void flush();

  JournalWriter writer_;
  std::uint64_t size_;
  RecentKeys keys_;
  std::vector<proto::JournalEntry> unwritten_;
  std::vector<std::function<void()>> waiting_;
  proto::BackgroundJob job_;
  proto::EventLoop::Subscription check_timer_;
};

}  // namespace throng::controller
