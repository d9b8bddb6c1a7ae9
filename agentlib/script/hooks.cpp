#include "agentlib/script/hooks.h"

#include <array>
#include <cmath>

#include "agentlib/script/instrumenter.h"
#include "agentlib/script/power.h"
#include "agentlib/script/tables.h"

namespace throng::script {
namespace {

/// Charges the steps that the script has counted, and its stack. Returns the next steps to count.
int refuel_hook(lua_State* lua) {
  CallState& state = CallState::of(lua);
  state.budget.charge_steps(static_cast<std::uint64_t>(steps_per_refuel - lua_tointeger(lua, 1)));
  lua_Debug frame;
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

// The next four return what they are given.

/// For an operand that Lua is about to compare, hash or convert to a number.
int scan_hook(lua_State* lua) {
  lua_settop(lua, 1);
  charge_scan(lua, 1);
  return 1;
}

/// For the result of `..`.
int text_hook(lua_State* lua) {
  budget_of(lua).charge_text(lua_rawlen(lua, 1));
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
      bound<refuel_hook>, bound<allocate_hook>, bound<scan_hook>,
      bound<text_hook>,   bound<values_hook>,   bound<items_hook>,
      bound<table_hook>,  bound<power_hook>,    bound<modulo_hook>};
  for (const lua_CFunction hook : hooks) {
    lua_pushcfunction(lua, hook);
  }
}

void charge_remainder(lua_State* lua, double dividend, double divisor) {
  constexpr int bits_per_step = 16;
  if (!std::isfinite(dividend) || divisor == 0 || !(std::abs(dividend) > std::abs(divisor))) return;
  const int bits = std::ilogb(dividend) - std::ilogb(divisor);
  budget_of(lua).charge_steps(static_cast<std::uint64_t>(bits / bits_per_step));
}

}  // namespace throng::script
