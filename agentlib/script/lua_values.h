// Values on their way into and out of Lua. Neither function raises a Lua error, which would skip
// destructors, as long as the allocator refuses nothing.
#pragma once

#include "agentlib/script/value.h"

struct lua_State;

namespace throng::script {

/// A whole number becomes an integer.
void push_value(lua_State* lua, const Value& value);

/// Throws InputError for what is not plain data, or is too large.
Value read_value(lua_State* lua, int index);

}  // namespace throng::script
