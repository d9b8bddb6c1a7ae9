#pragma once

#include "agentlib/script/binding.h"

namespace throng::script {

/// Pushes the functions that rewritten code calls, in the order of `Hook`, and then the table in
/// which it reads whether any string has been long.
void push_hooks(lua_State* lua);

/// Charges the memory of a string that a script is given.
void charge_text(lua_State* lua, std::size_t length);

/// Charges for the remainder of a division, which takes time by the size of the quotient.
void charge_remainder(lua_State* lua, double dividend, double divisor);

}  // namespace throng::script
