#pragma once

#include "agentlib/mind/mind_turn.h"

namespace throng::mind {

/// Runs a mind's layers in order: senses, processes, messages, demons, behaviours, and the vote on
/// how to walk. Returns the tick at which the mind is next due.
Tick think(MindTurn& turn, std::span<const ActiveEvent> active_events);

}  // namespace throng::mind
