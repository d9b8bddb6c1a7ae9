#pragma once

#include "agentlib/mind/mind_turn.h"

namespace throng::mind {

/// Lets signals change attributes, and pressing attributes start behaviours.
void run_processes(MindTurn& turn);

}  // namespace throng::mind
