#include "agentlib/script/hooks.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "agentlib/script/instrumenter.h"
#include "agentlib/script/power.h"
#include "agentlib/script/tables.h"

namespace throng::script {
namespace {

constexpr const char* seen_table = "(seen)";

/// Charges the steps that the script has counted, and its stack. Returns the next steps to count.
int refuel_hook(lua_State* lua) {
  CallState& state = CallState::of(lua);
  state.budget.charge_steps(static_cast<std::uint64_t>(steps_per_refuel - lua_tointeger(lua, 1)));
  lua_Debug frame{};
  while (lua_getstack(lua, state.paid_depth, &frame) != 0) {
    const int more = state.paid_depth / 2;
    state.budget.charge_memory(static_cast<std::size_t>(more) * sizes::stack_frame);
    state.paid_depth += more;
  }
  lua_pushinteger(lua, steps_per_refuel);
  return 1;
}

/// Takes the size of the functions that are about to be made.
int allocate_hook(lua_State* lua) {
  budget_of(lua).charge_memory(static_cast<std::size_t>(lua_tointeger(lua, 1)));
  return 0;
}

/// Takes the steps of one round of a numeric `for`, and its three bounds. Returns the bounds.
int loop_hook(lua_State* lua) {
  constexpr long double too_many = limits::steps_per_slice + 1;
  lua_settop(lua, 4);
  const auto bound_at = [&](int index) -> long double {
    charge_scan(lua, index);
    if (lua_isinteger(lua, index) != 0) return static_cast<long double>(lua_tointeger(lua, index));
    return lua_tonumber(lua, index);
  };
  const long double from = bound_at(2);
  const long double to = bound_at(3);
  const long double by = bound_at(4);
  // Lua refuses a step of zero.
  if (by == 0 || (by > 0 ? to < from : from < to)) return 3;
  // A limit that is not a number gives Lua's integer loop no bound, and counts as too many.
  long double rounds = (to - from) / by + 1;
  // Adding a step that is this small to a float may leave it as it is, for ever.
  const bool counts_in_floats = lua_isinteger(lua, 2) == 0 || lua_isinteger(lua, 4) == 0;
  if (counts_in_floats && std::max(std::abs(from), std::abs(to)) > std::abs(by) * 0x1p52L)
    rounds = too_many;
  const auto paid =
      static_cast<std::uint64_t>(static_cast<double>(rounds < too_many ? rounds : too_many));
  budget_of(lua).charge_steps(paid * static_cast<std::uint64_t>(lua_tointeger(lua, 1)));
  return 3;
}

// The next four return what they are given.

/// For an operand that Lua is about to compare, hash or convert to a number.
int scan_hook(lua_State* lua) {
  lua_settop(lua, 1);
  if (lua_type(lua, 1) == LUA_TSTRING && lua_rawlen(lua, 1) > max_short_text) charge_scan(lua, 1);
  return 1;
}

/// For the result of `..`.
int text_hook(lua_State* lua) {
  charge_text(lua, lua_rawlen(lua, 1));
  return 1;
}

/// For a list of values that Lua has copied, and may copy again.
int values_hook(lua_State* lua) {
  constexpr int values_per_step = 4;
  const int count = lua_gettop(lua);
  if (count > limits::values)
    throw InputError("at most {} values can be passed on at once", limits::values);
  budget_of(lua).charge_steps(static_cast<std::uint64_t>(count / values_per_step));
  return count;
}

/// For the values at the end of a table's constructor.
int items_hook(lua_State* lua) {
  budget_of(lua).charge_memory(static_cast<std::size_t>(lua_gettop(lua)) * sizes::list_item);
  return values_hook(lua);
}

/// Takes the number of fields in a constructor, its TableKeys, and the table. Returns the table.
int table_hook(lua_State* lua) {
  adopt_table(lua, static_cast<std::size_t>(lua_tointeger(lua, 1)),
              static_cast<TableKeys>(lua_tointeger(lua, 2)));
  return 1;
}

// These two take two numbers.

int power_hook(lua_State* lua) {
  lua_pushnumber(lua, power(lua_tonumber(lua, 1), lua_tonumber(lua, 2)));
  return 1;
}

int modulo_hook(lua_State* lua) {
  if (lua_isinteger(lua, 1) == 0 || lua_isinteger(lua, 2) == 0)
    charge_remainder(lua, lua_tonumber(lua, 1), lua_tonumber(lua, 2));
  lua_arith(lua, LUA_OPMOD);
  return 1;
}

}  // namespace

void push_hooks(lua_State* lua) {
  constexpr std::array<lua_CFunction, hook_names.size()> hooks{
      bound<refuel_hook>, bound<allocate_hook>, bound<loop_hook>,  bound<scan_hook>,
      bound<text_hook>,   bound<values_hook>,   bound<items_hook>, bound<table_hook>,
      bound<power_hook>,  bound<modulo_hook>};
  for (const lua_CFunction hook : hooks) {
    lua_pushcfunction(lua, hook);
  }
  if (luaL_getsubtable(lua, LUA_REGISTRYINDEX, seen_table) != 0) return;
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "long_text");
}

// The flag is shared by all calls and never cleared. That affects only their speed, because a call
// without a long string is charged nothing for comparing.
void charge_text(lua_State* lua, std::size_t length) {
  budget_of(lua).charge_text(length);
  if (length <= max_short_text) return;
  lua_getfield(lua, LUA_REGISTRYINDEX, seen_table);
  lua_pushboolean(lua, 1);
  lua_setfield(lua, -2, "long_text");
  lua_pop(lua, 1);
}

void charge_remainder(lua_State* lua, double dividend, double divisor) {
  constexpr int bits_per_step = 16;
  if (!std::isfinite(dividend) || divisor == 0 || !(std::abs(dividend) > std::abs(divisor))) return;
  const int bits = std::ilogb(dividend) - std::ilogb(divisor);
  budget_of(lua).charge_steps(static_cast<std::uint64_t>(bits / bits_per_step));
}

}  // namespace throng::script
