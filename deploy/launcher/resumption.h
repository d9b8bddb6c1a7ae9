// Makes a stored run ready for a controller. Every command that goes on with one comes through
// here.
#pragma once

#include "controller/storage/stored_run.h"
#include "deploy/launcher/run_directory.h"

namespace throng::deploy {

/// Mends the run, applies the options to its settings, stores the result, and returns it.
RunSettings reopen_run(const RunDirectory& directory, const GivenOptions& options);

/// A copy of a run that goes on in `--out`.
class Branch {
 public:
  /// The copy ends at the time `at`, unless that is empty. Nothing is written yet.
  Branch(const Path& original, GivenOptions options, const std::string& at);

  const RunSettings& settings() const { return settings_; }
  void create_in(RunDirectory& directory) const;

 private:
  GivenOptions options_;
  Tick fork_;
  controller::StoredRun original_;
  RunSettings settings_;
};

}  // namespace throng::deploy
