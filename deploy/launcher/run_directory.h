#pragma once

#include <functional>

#include "base/pinned_path.h"
#include "deploy/scenario/run_options.h"
#include "proto/storage/run_files.h"

namespace throng::deploy {

/// Creates a directory under `runs/` that is named after the current time.
Path make_fresh_directory();
/// Creates the directory that `--out` names, if it is missing, or else a fresh one.
Path make_run_directory(const RunSettings& settings);
/// True if any file of a run is there, unless that run was killed during its first set-up.
bool holds_run(const Path& directory);
/// Removes a run's own files. Throws InputError if the run is running.
void discard_run(const Path& directory);

/// A run directory that is locked for this process and the cluster that it starts.
class RunDirectory {
 public:
  /// Clears up after an interrupted `--overwrite`. Throws InputError if a run is going on there.
  explicit RunDirectory(const Path& path);
  RunDirectory(const RunDirectory&) = delete;
  RunDirectory& operator=(const RunDirectory&) = delete;
  /// A new run that has not got through its set-up leaves no trace.
  ~RunDirectory();

  const Path& path() const { return pinned_.path(); }
  /// False once the directory has been deleted or replaced.
  bool is_in_place() const { return pinned_.is_in_place(); }
  /// The files of the run that is going on. An earlier one stays in `path` during its set-up.
  proto::RunFiles files() const;
  bool has_ended_cleanly() const { return std::filesystem::exists(files().summary()); }

  /// Stores a new run's spec, so that a controller can start on it. `fill` adds any other files.
  void create_run(const RunSettings& settings,
                  const std::function<void(const proto::RunFiles&)>& fill = {});
  /// Removes a run that was killed during its first set-up, and so has nothing to keep.
  void discard_unstarted_run() const;
  /// Removes the files that say how to reach the cluster.
  void remove_cluster_files() const;

 private:
  File lock_;
  PinnedPath pinned_;
  /// The directory held no file of a run before `create_run`.
  bool is_first_run_ = false;
};

/// Stores a run's spec, without the permissions that its command line gave.
void write_spec(const proto::RunFiles& files, proto::RunSpec spec);

}  // namespace throng::deploy
