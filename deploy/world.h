#pragma once

#include <string>

namespace throng::deploy {

/// Runs the world process until the run ends: CROWD and SMART OBJECT, each with its own connection,
/// over one population.
void run_world(const std::string& endpoint);

}  // namespace throng::deploy
