// Conversion of values to and from Lua. Both directions charge the running call, can throw
// InputError, and raise no Lua error.
#pragma once

#include "agentlib/script/binding.h"

namespace throng::script {

/// A whole number is pushed as a Lua integer.
void push_value(lua_State* lua, const Value& value);
/// The value must be plain data of a limited size. A proxy is replaced by what it stands for.
Value read_value(lua_State* lua, int index);

}  // namespace throng::script
