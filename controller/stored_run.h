#pragma once

#include <optional>

#include "base/time.h"
#include "proto/files.pb.h"
#include "proto/run_files.h"

namespace throng::controller {

/// What a run directory holds, as far as that is whole. Reading it changes nothing.
struct StoredRun {
  /// With the latest good checkpoint that is not after `latest`. Throws InputError.
  explicit StoredRun(const Path& directory, Tick latest = never);

  /// The last that the journal has, or else the one that the run began with.
  proto::Pace pace() const;
  /// Of the settings that decide the result.
  std::uint64_t spec_hash() const;
  /// Of the city that the run began in, if it has begun.
  std::optional<std::uint64_t> city_hash() const;
  /// Those that lead up to the checkpoint, in about that many bytes of their file. None if it is
  /// damaged.
  proto::EventBatch last_events(std::uint64_t bytes) const;
  bool has_ended_in_good_order() const { return std::filesystem::exists(files.summary()); }

  /// Keeps what is damaged under other names, and tells the user what was done about it.
  void set_damage_aside();
  /// Adds to the journal on disk. The run must not be running.
  void append(const proto::JournalEntry& entry);
  /// Makes another run that is the same up to a tick, from which it is free to differ.
  void branch(const proto::RunFiles& to, Tick at) const;

  proto::RunFiles files;
  proto::RunSpec spec;
  /// Without one it has no snapshots, and its tick is 0.
  proto::Checkpoint checkpoint;
  std::vector<proto::JournalEntry> journal;
  std::uint64_t journal_size = 0;
  /// The furthest that the run is known to have got.
  Tick reached = 0;

 private:
  struct Damage {
    Path file;
    std::string why;
    /// If not, the file is whole, but of no more use.
    bool is_kept = true;
  };

  void choose_checkpoint(Tick latest);
  void check_journal();

  std::vector<Damage> damage_;
};

/// Throws InputError if it is damaged.
proto::Checkpoint read_checkpoint(const Path& path);
void write_checkpoint(const Path& path, const proto::Checkpoint& checkpoint);

}  // namespace throng::controller
