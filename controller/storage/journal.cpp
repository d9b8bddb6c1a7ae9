#include "controller/storage/journal.h"

namespace throng::controller {

Journal::Journal(proto::EventLoop& loop, const StoredRun& stored)
    : file_(stored.files.journal(), journal_format, stored.journal_size), job_(loop) {
  // A crashed controller may have left unsynced entries, which will now be acknowledged.
  file_.sync();
  for (const proto::JournalEntry& entry : stored.journal) {
    index_entry(entry);
  }
}

void Journal::index_entry(const proto::JournalEntry& entry) {
  ++size_;
  if (entry.key().empty()) return;
  by_key_[entry.key()] = {std::max(entry.tick(), entry.pace().step_until()), entry.has_command()};
}

std::optional<Tick> Journal::find(const std::string& key) const {
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? std::nullopt : std::optional(found->second.tick);
}

std::optional<Tick> Journal::find_command(const std::string& key) const {
  return by_key_.contains(key) && by_key_.at(key).is_command ? find(key) : std::nullopt;
}

void Journal::add(const proto::JournalEntry& entry) {
  index_entry(entry);
  unwritten_.push_back(entry.SerializeAsString());
  flush();
}

void Journal::when_flushed(std::function<void()> then) {
  waiting_.push_back(std::move(then));
  flush();
}

void Journal::flush() {
  if (job_.is_running()) return;
  const auto call_all = [](const std::vector<std::function<void()>>& all) {
    std::ranges::for_each(all, [](const auto& then) { then(); });
  };
  if (unwritten_.empty()) return call_all(std::exchange(waiting_, {}));
  job_.start(
      [this, records = std::exchange(unwritten_, {})] {
        for (const std::string& record : records) {
          file_.append(record);
        }
        file_.sync();
      },
      [this, call_all, served = std::exchange(waiting_, {})] {
        call_all(served);
        flush();
      });
}

}  // namespace throng::controller
