#include "controller/storage/journal.h"

namespace throng::controller {

Journal::Journal(proto::EventLoop& loop, const StoredRun& stored)
    : writer_(stored.files, stored.journal_end),
      size_(stored.journal_end.entries()),
      job_(loop),
      // A run that gets no commands must notice the loss of its files too.
      check_timer_(loop.every(std::chrono::seconds(1), [this] { when_flushed([] {}); })) {
  for (const proto::JournalEntry& entry : stored.journal) {
    index_entry(entry);
  }
}

void Journal::index_entry(const proto::JournalEntry& entry) {
  if (entry.key().empty()) return;
  keys_.add(entry.key(), {std::max(entry.tick(), entry.pace().step_until()), entry.has_command()});
}

std::optional<Tick> Journal::find(const std::string& key) const {
  const RecentKeys::Entry* found = keys_.find(key);
  return found == nullptr ? std::nullopt : std::optional(found->tick);
}

std::optional<Tick> Journal::find_command(const std::string& key) const {
  const RecentKeys::Entry* found = keys_.find(key);
  return found != nullptr && found->is_command ? std::optional(found->tick) : std::nullopt;
}

void Journal::add(const proto::JournalEntry& entry) {
  index_entry(entry);
  ++size_;
  unwritten_.push_back(entry);
  flush();
}

void Journal::when_flushed(std::function<void()> then) {
  waiting_.push_back(std::move(then));
  flush();
}

void Journal::flush() {
  if (job_.is_running() || (unwritten_.empty() && waiting_.empty())) return;
  job_.start([this, entries = std::exchange(unwritten_, {})] { writer_.append(entries); },
             [this, served = std::exchange(waiting_, {})] {
               std::ranges::for_each(served, [](const auto& then) { then(); });
               flush();
             });
}

}  // namespace throng::controller
