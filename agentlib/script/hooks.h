#pragma once

#include "agentlib/script/binding.h"

namespace throng::script {

/// Pushes the functions that rewritten code calls, in the order of `Hook`.
void push_hooks(lua_State* lua);

/// Charges for the remainder of a division, which takes time by the size of the quotient.
void charge_remainder(lua_State* lua, double dividend, double divisor);

}  // namespace throng::script
