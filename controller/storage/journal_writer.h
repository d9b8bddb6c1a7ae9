#pragma once

#include <span>

#include "base/pinned_path.h"
#include "proto/files.pb.h"
#include "proto/storage/run_files.h"

namespace throng::controller {

/// Throws FatalError if a run's directory or file has been deleted or replaced.
void require_in_place(const PinnedPath& pinned);

/// Appends to a journal, and keeps the file that says where it ends. That file never counts an
/// entry before the entry is on disk, so no power cut can make the journal seem to have lost one.
class JournalWriter {
 public:
  /// Drops whatever lies beyond `end`. Creates the journal if the size is zero.
  JournalWriter(const proto::RunFiles& files, proto::JournalEnd end);

  /// When this returns, all entries so far are on disk where a restore will look for them, and may
  /// be acknowledged. Throws FatalError if that cannot be.
  void append(std::span<const proto::JournalEntry> entries);
  const proto::JournalEnd& end() const { return end_; }

 private:
  File open_end_file();
  void require_files_in_place() const;

  proto::RunFiles files_;
  proto::JournalEnd end_;
  File journal_;
  File end_file_;
  std::vector<PinnedPath> pinned_;
};

}  // namespace throng::controller
