// Values on their way into and out of Lua. No function here raises a Lua error, which would skip
// destructors, as long as the allocator refuses nothing.
#pragma once

#include "agentlib/script/value.h"

struct lua_State;

namespace throng::script {

/// A whole number becomes an integer.
void push_value(lua_State* lua, const Value& value);

/// Throws InputError for what is not plain data, or is too large.
Value read_value(lua_State* lua, int index);

/// Whether the stack has no table with a metatable in it at any depth, no table or function as a
/// key, and few entries in all. The answer does not depend on the order of the keys.
bool holds_only_small_plain_values(lua_State* lua);

}  // namespace throng::script
