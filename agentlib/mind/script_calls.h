// Runs a mind's scripts, and answers their calls of `self`. docs/mind-scripts.md explains each.
#pragma once

#include "agentlib/mind/mind_turn.h"

namespace throng::mind {

/// Calls a function that cannot wait. Returns nothing if the script fails or has failed.
std::optional<Value> call_script(MindTurn& turn, const Part& part, const std::string& function,
                                 std::vector<Value> arguments = {}, Index demon = no_index);
/// Resumes the `run` of the demon's current state. Also returns nothing while `run` is waiting.
std::optional<Value> resume_script(MindTurn& turn, const Behaviour& behaviour, Index demon);

}  // namespace throng::mind
