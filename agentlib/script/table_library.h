#pragma once

#include "agentlib/script/binding.h"

namespace throng::script {

/// The most results of `table.unpack` and `string.byte`.
inline constexpr int max_results = 250;

/// Pushes the members of `table`. They also work on proxies.
void push_table_library(lua_State* lua);
/// Stores `pairs` and `ipairs` in the table at the top of the stack.
void set_iterators(lua_State* lua);

}  // namespace throng::script
