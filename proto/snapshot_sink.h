#pragma once

#include "base/archive.h"
#include "base/bytes.h"
#include "base/time.h"
#include "proto/cluster.pb.h"

namespace throng::proto {

/// Hashes a service's state as it is written, both in total and by part. If the state is to be
/// kept, the sink also compresses it into the snapshot.
class SnapshotSink final : public ArchiveSink {
 public:
  SnapshotSink(Snapshot& snapshot, Tick tick, bool keeps_state)
      : snapshot_(snapshot), tick_(tick), keeps_state_(keeps_state) {}

  void begin_part(std::string_view name) override;
  void begin_notes() override;
  void add(std::string_view bytes) override;
  void finish();

 private:
  void end_part();

  Snapshot& snapshot_;
  Tick tick_;
  bool keeps_state_;
  bool is_in_the_notes_ = false;
  Hasher whole_;
  std::string_view part_name_;
  Hasher part_;
};

}  // namespace throng::proto
