#pragma once

#include "deploy/scenario/run_options.h"
#include "proto/storage/run_files.h"
#include "proto/transport/discovery.h"

namespace throng::deploy {

/// Creates a directory under `runs/` that is named after the current time.
Path make_fresh_directory();
/// Removes a run's own files. Throws InputError if the run is running.
void discard_run(const Path& directory);

/// The directory of a new run, with its spec stored so that a controller can start on it. If the
/// run never starts, the destructor restores the directory, including any earlier run that was to
/// be replaced.
class NewRunDirectory {
 public:
  explicit NewRunDirectory(const RunSettings& settings);
  NewRunDirectory(const NewRunDirectory&) = delete;
  NewRunDirectory& operator=(const NewRunDirectory&) = delete;
  ~NewRunDirectory();

  const Path& path() const { return files_.directory; }
  /// Call this once the run has started. It deletes the backup.
  void commit();

 private:
  proto::RunFiles files_;
  /// The folder that holds the earlier run until `commit`.
  Path backup_;
  bool is_committed_ = false;
};

/// Locks a run directory, and lets clients find the run, across any restarts of its controller.
class RunLock {
 public:
  /// Throws InputError if the directory or the endpoint is in use.
  RunLock(const Path& directory, const RunSettings& settings);
  ~RunLock();

  /// Returns the endpoint for connections without a key.
  const std::string& plain_endpoint() const { return plain_endpoint_; }

 private:
  proto::RunFiles files_;
  File lock_;
  std::string plain_endpoint_;
  std::optional<proto::Announcement> announcement_;
};

/// Applies the options to a stored run's settings, stores the result, and returns it.
RunSettings reopen_run_directory(const Path& directory, const GivenOptions& options);

/// Does the same for a copy in `--out`. The copy ends at the time `at`, unless `at` is empty.
RunSettings branch_run_directory(const Path& directory, const GivenOptions& options,
                                 const std::string& at);

}  // namespace throng::deploy
