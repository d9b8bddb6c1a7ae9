// Reading a run directory. Each of these throws InputError.
#pragma once

#include "proto/files.pb.h"
#include "proto/run.pb.h"
#include "proto/run_files.h"

namespace throng::proto {

RunSpec read_spec(const RunFiles& files);

struct RunSummary {
  std::uint32_t ticks = 0;
  std::uint64_t people = 0, trips_started = 0, trips_arrived = 0, trips_failed = 0;
  std::string state_hash;
};

/// Of a run that has ended in good order.
RunSummary read_summary(const RunFiles& files);

/// In order of time.
void for_each_event(const RunFiles& files, const std::function<void(const Event&)>& visit);

/// For a reader that has no more records. Only a run that has not ended may have a torn last one.
void require_read_whole(const RunFiles& files, const Path& file, const RecordReader& reader);

/// For a file that a user wants written.
void require_no_part_of_a_run(const Path& file);

}  // namespace throng::proto
