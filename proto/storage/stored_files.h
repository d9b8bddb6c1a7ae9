// Functions that read a run directory. All of them throw InputError.
#pragma once

#include "base/error.h"
#include "proto/files.pb.h"
#include "proto/run.pb.h"
#include "proto/storage/run_files.h"

namespace throng::proto {

/// Call this first, because it completes or undoes an interrupted `--overwrite`.
RunSpec read_spec(const RunFiles& files);

struct RunSummary {
  std::uint32_t ticks = 0;
  std::uint64_t people = 0, trips_started = 0, trips_arrived = 0, trips_failed = 0;
  std::string state_hash;
};

/// Only a run that has ended cleanly has a summary.
RunSummary read_summary(const RunFiles& files);

/// Throws InputError, which says how to get the file back.
[[noreturn]] void fail_to_read_output(const Path& file, const InputError& cause);

/// Calls `read`, which reads from a file that `resume` can write anew. An error names that remedy.
template <class Read>
auto read_output(const Path& file, Read read) {
  try {
    return read();
  } catch (const NewerVersion&) {
    throw;
  } catch (const InputError& error) {
    fail_to_read_output(file, error);
  }
}

/// Visits the events in order of time.
void for_each_event(const RunFiles& files, const std::function<void(const Event&)>& visit);

/// Call after the last record. Only a run that has not ended may have a torn record at its end.
void require_fully_read(const RunFiles& files, const Path& file, const RecordReader& reader);

}  // namespace throng::proto
