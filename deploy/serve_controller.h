#pragma once

#include "deploy/run_options.h"

namespace throng::deploy {

/// What `throng serve controller` takes besides the options of `run`.
struct ControllerCommand {
  std::string input;
  /// A run to go on with.
  std::string stored;
  /// Go on with the run in `--out`, if there is one.
  bool may_resume = false;
  /// From a launcher, which has claimed the run: the endpoint for its processes.
  std::string for_launcher;
};

void serve_controller(const ControllerCommand& command, const GivenOptions& options);

}  // namespace throng::deploy
