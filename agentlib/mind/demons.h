#pragma once

#include "agentlib/mind/mind_turn.h"

namespace throng::mind {

/// Sets each demon's level, and the behaviour that it chooses at that level.
void update_demon_levels(MindTurn& turn);
/// Shares the resources among the demons and the external claim, and passes the legs on.
void allocate_resources(MindTurn& turn);

}  // namespace throng::mind
