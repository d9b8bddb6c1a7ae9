#pragma once

// The commands that run a cluster. Each returns the exit status.

#include "base/time.h"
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

/// Writes report.html for a run that has ended cleanly.
void write_run_report(const Path& directory);

}  // namespace throng::deploy
