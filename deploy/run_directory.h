#pragma once

#include "deploy/run_options.h"
#include "proto/run_files.h"

namespace throng::deploy {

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

/// The settings of a stored run, changed by the options and stored again.
RunSettings reopen_run_directory(const Path& directory, const GivenOptions& options);

}  // namespace throng::deploy
