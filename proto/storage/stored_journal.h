// The one reader of a run's journal, so that every command finds the same entries and the same
// loss.
#pragma once

#include <optional>

#include "base/time.h"
#include "proto/files.pb.h"
#include "proto/storage/run_files.h"

namespace throng::proto {

/// All that is whole in a journal.
struct StoredJournal {
  /// If entries are or may be lost, the last one here is a JournalLoss that says so.
  std::vector<JournalEntry> entries;
  /// The end of the journal, once it is `mended` and has no torn bytes.
  JournalEnd end;
  /// What to tell the user. Empty if nothing is wrong, or if the end is only torn.
  std::string damage;
  /// The first tick whose commands may be lost.
  std::optional<Tick> lost_from;
  /// What the file should hold instead. Empty unless it is damaged.
  std::string mended;
  /// The rest of an interrupted write, which was never acknowledged.
  std::uint64_t torn_bytes = 0;
};

/// Changes no file, and may be called while the run is going on. `entries_expected` is what a
/// checkpoint counts on. Throws NewerVersion.
StoredJournal read_journal(const RunFiles& files, const RunSpec& spec,
                           std::uint64_t entries_expected = 0);

/// Prints the journal's damage, and the losses that it had when it was mended, to standard error.
void warn_of_journal_damage(const RunFiles& files, const RunSpec& spec);

/// Returns nothing if the file is missing, damaged or of another run.
std::optional<JournalEnd> read_journal_end(const RunFiles& files, std::uint64_t run_id);
/// The end of a journal that has not been created yet.
JournalEnd empty_journal_end(std::uint64_t run_id);
/// Adds an entry to the counts, but not to the size.
void count_entry(JournalEnd& end, const JournalEntry& entry);

}  // namespace throng::proto
