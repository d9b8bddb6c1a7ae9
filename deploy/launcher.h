#pragma once

// The commands that run a cluster. Each returns the exit status.

#include "base/time.h"
#include "deploy/run_options.h"

namespace throng::deploy {

/// A quiet run leaves standard output to whoever started it.
enum class Talk : std::uint8_t { freely, quietly };

/// `throng run`, for one seed. `on_start` is called once its input has proved good.
int launch(
    const RunSettings& settings, Talk talk = Talk::freely,
    const std::function<void()>& on_start = [] {});

/// `throng resume`. With `out` among the options it goes on in a copy, which may part from the run
/// at an earlier time `at`.
int resume(const Path& directory, const GivenOptions& options, const std::string& at);

/// `throng replay`. It leaves the run as it is.
int replay(const Path& directory, const GivenOptions& options);

/// For a run that has ended in good order.
void leave_report(const Path& directory);

}  // namespace throng::deploy
