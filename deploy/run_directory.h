#pragma once

#include "deploy/run_options.h"
#include "proto/discovery.h"
#include "proto/run_files.h"

namespace throng::deploy {

/// A new one under `runs/`, named for the time.
Path make_fresh_directory();
/// Removes a run's own files. Throws InputError if it is running.
void discard_run(const Path& directory);

/// The directory of a new run, with its spec stored so that a controller can be started on it.
/// Unless the run gets going, everything is put back as it was, including an earlier run that it
/// was to replace.
class NewRunDirectory {
 public:
  explicit NewRunDirectory(const RunSettings& settings);
  NewRunDirectory(const NewRunDirectory&) = delete;
  NewRunDirectory& operator=(const NewRunDirectory&) = delete;
  ~NewRunDirectory();

  const Path& path() const { return files_.directory; }
  /// The run has started.
  void keep();

 private:
  proto::RunFiles files_;
  /// Where the earlier run waits meanwhile.
  Path set_aside_;
  bool is_kept_ = false;
};

/// Marks a run as running, and lets clients find it, across any restarts of its controller.
class RunClaim {
 public:
  /// Throws InputError if the directory or the endpoint is in use.
  RunClaim(const Path& directory, const RunSettings& settings);
  RunClaim(const RunClaim&) = delete;
  RunClaim& operator=(const RunClaim&) = delete;
  ~RunClaim();

  /// The one that takes no key.
  const std::string& plain_endpoint() const { return plain_endpoint_; }

 private:
  proto::RunFiles files_;
  File lock_;
  std::string plain_endpoint_;
  std::optional<proto::Announcement> announcement_;
};

/// The settings of a stored run, changed by the options and stored again.
RunSettings reopen_run_directory(const Path& directory, const GivenOptions& options);

/// The same for a copy in the options' `out`, which has the run up to the time `at`, or else all.
RunSettings branch_run_directory(const Path& directory, const GivenOptions& options,
                                 const std::string& at);

}  // namespace throng::deploy
