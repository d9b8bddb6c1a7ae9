#pragma once

#include "tests/fuzz/targets.h"

namespace throng::tests {

/// The targets that replace one file of a sample run, and then load the run, step it, ask it
/// questions, draw it and save it again. An input's first byte chooses the sample, and the rest is
/// the file's record.
std::vector<FuzzTarget> stored_targets();

}  // namespace throng::tests
