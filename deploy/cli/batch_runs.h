// The commands that can start several runs: `throng run --seeds` and `throng compare`.
#pragma once

#include "deploy/scenario/run_options.h"

namespace throng::deploy {

/// `throng run`: starts one cluster, or one per seed in sequence. Returns the exit status.
int run_single_or_batch(const std::string& input, const GivenOptions& options);

/// `throng report`.
void rewrite_report(const Path& folder, bool overwrite);

struct CompareOptions {
  /// Each side is a run directory, a folder of seeds, or an input file to run.
  std::array<std::string, 2> sides;
  std::string page;
  bool json = false;
};

/// `throng compare`. `options` are those of `run`. Returns the exit status.
int compare(const CompareOptions& arguments, const GivenOptions& options);

}  // namespace throng::deploy
