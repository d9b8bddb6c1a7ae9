// Conversion of values to and from Lua. Provided that allocation succeeds, no function here raises
// a Lua error, which would skip destructors.
#pragma once

#include "agentlib/script/value.h"

struct lua_State;

namespace throng::script {

/// A whole number is pushed as a Lua integer.
void push_value(lua_State* lua, const Value& value);

/// Throws InputError if the value is not plain data or is too large.
Value read_value(lua_State* lua, int index);

/// Whether the stack holds no table with a metatable at any depth, no table or function as a key,
/// and only a few entries in total. The answer does not depend on the order of the keys.
bool holds_only_small_plain_values(lua_State* lua);

}  // namespace throng::script
