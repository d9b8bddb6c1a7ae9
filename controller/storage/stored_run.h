#pragma once

#include <optional>

#include "base/time.h"
#include "proto/files.pb.h"
#include "proto/storage/run_files.h"

namespace throng::controller {

/// The intact contents of a run directory. Constructing this object changes no file.
struct StoredRun {
  /// Loads the latest good checkpoint that is not after `latest`. Throws InputError.
  explicit StoredRun(const Path& directory, Tick latest = never);

  /// Returns the last clock settings in the journal, or else those that the run began with.
  proto::Pace pace() const;
  /// Returns the hash of the run's city, or nullopt if the run has not begun.
  std::optional<std::uint64_t> city_hash() const;
  /// Returns the events in roughly the last `bytes` of the events file before the checkpoint.
  /// Returns none if the file is damaged.
  proto::EventBatch last_events(std::uint64_t bytes) const;
  bool has_ended_cleanly() const { return std::filesystem::exists(files.summary()); }
  /// The version of Throng that last wrote to the run.
  const std::string& last_version() const;

  /// Keeps damaged files under other names, mends the journal, and tells the user what was done.
  void quarantine_damaged_files();
  /// Keeps `checkpoint_file` under another name. Returns what to tell the user.
  std::string quarantine_checkpoint(std::string_view why);
  /// Tells the user of the losses that the journal had when it was last mended.
  void warn_of_earlier_losses() const;
  /// Appends to the journal on disk. The run must not be running.
  void append(const proto::JournalEntry& entry);
  /// Copies the run up to tick `at` into another directory, where it can continue differently.
  void branch(const proto::RunFiles& to, Tick at) const;

  proto::RunFiles files;
  proto::RunSpec spec;
  /// If there is no usable checkpoint, this one has no snapshots and its tick is 0.
  proto::Checkpoint checkpoint;
  /// The file that `checkpoint` was read from, if any, until a later checkpoint is written.
  Path checkpoint_file;
  std::vector<proto::JournalEntry> journal;
  proto::JournalEnd journal_end;
  /// The highest tick that the run is known to have reached.
  Tick reached = 0;

 private:
  struct Damage {
    Path file;
    std::string why;
    /// False if the file is intact or empty, so that nothing in it needs keeping.
    bool is_kept = true;
  };

  void choose_checkpoint(Tick latest);
  void read_journal();

  std::vector<Damage> damage_;
  /// What a damaged journal is to be replaced with.
  std::string mended_journal_;
};

/// The journal entry which says that this version records a run from that tick on.
proto::JournalEntry version_entry(Tick from);

}  // namespace throng::controller
