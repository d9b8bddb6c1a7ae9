// Handles such as `self`, and the tables in an entity's state, are *proxies*: Lua values whose
// every use is a call of the engine. To a script they look like tables.
#pragma once

#include <string>
#include <vector>

#include "agentlib/script/binding.h"

namespace throng::script {

/// Creates a handle, once for each interpreter. No script can change it, so all calls share it.
void define_handle(lua_State* lua, const std::string& name,
                   const std::vector<std::string>& methods);
void push_handle(lua_State* lua, const std::string& name);

inline bool is_proxy(lua_State* lua, int index) {
  return lua_type(lua, index) == LUA_TUSERDATA;
}
bool is_handle(lua_State* lua, int proxy);

// These can throw InputError, and raise no Lua error.

/// The data that a proxy stands for. A handle gives its name.
Value read_proxy(lua_State* lua, int proxy);
/// Calls a method with the values from `first` to the top of the stack. Returns as a bound
/// function.
int call_engine_method(lua_State* lua, std::string_view handle, std::string_view name, int first);

}  // namespace throng::script
