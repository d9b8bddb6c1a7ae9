// What all C functions that a script can reach have in common. Only this folder includes it.
#pragma once

#include <lua.hpp>

#include <cstring>
#include <span>
#include <string_view>
#include <unordered_map>

#include "agentlib/script/block_pool.h"
#include "agentlib/script/budget.h"
#include "agentlib/script/call.h"
#include "base/error.h"

namespace throng::script {

/// The engine, as a running call sees it.
class EngineLink {
 public:
  /// Returns null if the call has to wait for the answer. Throws InputError.
  virtual const Value* ask(Call call) = 0;

 protected:
  ~EngineLink() = default;
};

struct TableHistory {
  /// All entries that the table has ever been given. This bounds its capacity.
  std::size_t insertions = 0;
  std::size_t insertions_at_rehash = 0;
  lua_Integer last_length = 0;
};

/// What the C functions keep about one call of a script's function.
struct CallState {
  static CallState& of(lua_State* lua) {
    CallState* state = nullptr;
    std::memcpy(static_cast<void*>(&state), lua_getextraspace(lua), sizeof(void*));
    return *state;
  }
  void attach_to(lua_State* lua) {
    const CallState* state = this;
    std::memcpy(lua_getextraspace(lua), static_cast<const void*>(&state), sizeof(void*));
  }

  Budget budget;
  EngineLink* engine = nullptr;
  /// Lua's stack has been paid for up to this many functions.
  int paid_depth = 16;
  /// By address. Most calls change no table but their globals, and then allocate nothing here.
  std::unordered_map<const void*, TableHistory> tables;
  const void* globals = nullptr;
  TableHistory history_of_globals;
  /// The entry that was used last, since a script usually fills one table at a time.
  std::pair<const void* const, TableHistory>* last_table = nullptr;
  const BlockPool* pool = nullptr;
};

inline Budget& budget_of(lua_State* lua) {
  return CallState::of(lua).budget;
}

/// The value must be a string.
inline std::string_view text_at(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* text = lua_tolstring(lua, index, &size);
  return {text, size};
}

/// Charges for reading the value, if it is a string.
inline void charge_scan(lua_State* lua, int index) {
  if (lua_type(lua, index) == LUA_TSTRING)
    budget_of(lua).charge_steps(steps_to_scan(text_at(lua, index)));
}

/// What a bound function returns, instead of a number of results, to suspend the script.
inline constexpr int suspend = -1;

/// Makes a C++ function callable from Lua, so that an InputError fails the script.
///
/// Lua raises its own errors by longjmp. So `function` must have no object with a destructor alive
/// when it calls anything of Lua's that can fail. Allocating cannot, since the budget is charged
/// elsewhere and the allocator refuses nothing.
template <int (*function)(lua_State*)>
int bound(lua_State* lua) {
  constexpr int failed = -2;
  int results = failed;
  try {
    results = function(lua);
  } catch (const InputError& error) {
    lua_settop(lua, 0);
    lua_pushstring(lua, error.what());
  }
  if (results == suspend) return lua_yield(lua, 0);
  return results == failed ? lua_error(lua) : results;
}

/// Stores a C function in the table at the top of the stack.
inline void set_function(lua_State* lua, const char* name, lua_CFunction function) {
  lua_pushcfunction(lua, function);
  lua_setfield(lua, -2, name);
}

}  // namespace throng::script
