#pragma once

#include <functional>

#include "agentlib/ranks.h"
#include "proto/keys.h"

namespace throng::deploy {

/// The other processes of a world that has several.
struct OtherRanks {
  agentlib::Ranks* ranks = nullptr;
  /// Given the threads that the run asks for, tells the others, and returns this process's.
  std::function<unsigned(unsigned)> agree_on_threads = [](unsigned threads) { return threads; };
};

/// Runs the world process, or its lead rank, until the run ends: CROWD and SMART OBJECT, each with
/// its own connection, over one population.
void run_world(const proto::Address& controller, const OtherRanks& others = {});

}  // namespace throng::deploy
