// Runs with several seeds, and comparing runs.
#pragma once

#include "deploy/run_options.h"

namespace throng::deploy {

/// `throng run`: one cluster, or with seeds one after another. Returns the exit status.
int run_or_study(const std::string& input, const GivenOptions& options);

struct CompareOptions {
  /// Each is a run directory, a folder of seeds, or an input that is to be run.
  std::array<std::string, 2> sides;
  std::string page;
  bool json = false;
};

/// `throng compare`. `options` are those of `run`. Returns the exit status.
int compare(const CompareOptions& wish, const GivenOptions& options);

}  // namespace throng::deploy
