#pragma once

#include "deploy/scenario/run_options.h"

namespace throng::deploy {

/// The arguments of `throng serve controller`, besides the options of `run`.
struct ControllerCommand {
  std::string input;
  /// The directory of a run to resume.
  std::string stored;
  /// Resumes the run in `--out`, if there is one.
  bool may_resume = false;
  /// Set by a launcher, which holds the run's lock: the endpoint for the launcher's processes.
  std::string for_launcher;
};

void serve_controller(const ControllerCommand& command, const GivenOptions& options);

}  // namespace throng::deploy
