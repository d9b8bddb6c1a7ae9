#pragma once

// Stored runs that between them use nearly every stored field, as material for forgeries.

#include "base/record_file.h"
#include "proto/storage/run_files.h"

namespace throng::tests {

/// The records of a run's files.
struct SampleRun {
  StoredRecord spec;
  StoredRecord city;
  /// Without any bytes, the run begins at its start.
  StoredRecord checkpoint;
  /// Each is a JournalEntry with a command for the checkpoint's tick.
  std::vector<std::string> commands;
};

/// The runs of tests/fuzz/samples, and then those that 0.1 stored. They are made only once.
const std::vector<SampleRun>& sample_runs();

/// A run directory that is deleted again. It has an empty spec.
struct ScratchRun {
  ScratchRun();
  ScratchRun(const ScratchRun&) = delete;
  ScratchRun& operator=(const ScratchRun&) = delete;
  ~ScratchRun();

  proto::RunFiles files;
};

}  // namespace throng::tests
