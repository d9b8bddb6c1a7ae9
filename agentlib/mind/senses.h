#pragma once

#include "agentlib/mind/mind_turn.h"

namespace throng::mind {

/// Has each generator produce its signals from the person's surroundings and messages.
void sense(MindTurn& turn, std::span<const ActiveEvent> active_events);

}  // namespace throng::mind
