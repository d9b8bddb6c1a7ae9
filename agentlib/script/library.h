#pragma once

#include "agentlib/script/binding.h"

namespace throng::script {

/// Pushes the table of what scripts get instead of Lua's own library. Left out is all that reaches
/// beyond the interpreter or differs between systems, and all the rest charges for its work.
void push_library(lua_State* lua);

}  // namespace throng::script
