#pragma once

#include <functional>

#include "agentlib/partition/ranks.h"
#include "proto/transport/keys.h"

namespace throng::deploy {

/// Connects the lead rank to the other ranks, if the world has several.
struct OtherRanks {
  agentlib::Ranks* ranks = nullptr;
  /// Sends the run's thread setting to the other ranks, and returns this process's thread count.
  std::function<unsigned(unsigned)> agree_on_threads = [](unsigned threads) { return threads; };
};

/// Runs the world process, or its lead rank, until the run ends: CROWD and SMART OBJECT, each with
/// its own connection, over one population.
void run_world(const proto::Address& controller, const OtherRanks& others = {});

}  // namespace throng::deploy
