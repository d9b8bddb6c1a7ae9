#pragma once

// The commands that run a cluster, and return the exit status, or run only its controller.

#include "deploy/scenario/run_options.h"

namespace throng::deploy {

/// A quiet run prints nothing to standard output, which the caller can use instead.
enum class Verbosity : std::uint8_t { normal, quiet };

/// `throng run` for one seed. `on_start` is called once set-up has succeeded.
int launch(const RunSettings& settings, Verbosity verbosity = Verbosity::normal,
           const std::function<void()>& on_start = {});

/// `throng resume`. With the option `out`, the run continues in a copy, which may branch off at the
/// earlier time `at`.
int resume(const Path& directory, const GivenOptions& options, const std::string& at);

/// `throng replay`. The original run is not modified.
int replay(const Path& directory, const GivenOptions& options);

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
