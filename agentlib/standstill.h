#pragma once

// Decisions about a person who is not making progress. They need more of other people's state than
// their bodies, so they run sequentially on the lead rank.

#include "agentlib/shards/agent_directory.h"

namespace throng::agentlib {

/// Whether the person has left a companion well behind, and can wait without obstructing others.
bool should_wait(PersonId id, const AgentDirectory& people, Tick tick);

/// Why a person who is outdoors and wants to move is not moving.
std::string explain_blockage(PersonId id, const AgentDirectory& people, const city::Atlas& atlas);

}  // namespace throng::agentlib
