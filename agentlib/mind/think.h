#pragma once

#include "agentlib/mind/mind_turn.h"

namespace throng::mind {

/// Runs a mind's layers in order: senses, processes, messages, demons, behaviours, and the vote on
/// how to walk. Returns the tick at which the mind is next due.
Tick think(MindTurn& turn, std::span<const ActiveEvent> active_events);

// The layers, which only think() calls.

/// Has each generator produce its signals from the person's surroundings and messages.
void sense(MindTurn& turn, std::span<const ActiveEvent> active_events);
/// Lets signals change attributes, and pressing attributes start behaviours.
void run_processes(MindTurn& turn);
/// Sets each demon's level, and the behaviour that it chooses at that level.
void update_demon_levels(MindTurn& turn);
/// Shares the resources among the demons and the external claim, and passes the legs on.
void allocate_resources(MindTurn& turn);

}  // namespace throng::mind
