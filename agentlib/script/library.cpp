#include "agentlib/script/library.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numbers>

#include "agentlib/script/handles.h"
#include "agentlib/script/hooks.h"
#include "agentlib/script/table_library.h"
#include "base/geometry_3d.h"

namespace throng::script {
namespace {

// Lua's own functions. Each is the upvalue of a wrapper, which runs it on the same arguments.

int call_original(lua_State* lua) {
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

void charge_arguments(lua_State* lua, int first) {
  const int last = lua_gettop(lua);
  for (int argument = first; argument <= last; ++argument) {
    charge_scan(lua, argument);
  }
}

/// For a function that takes no longer than reading its arguments from `first` on.
template <int first = 1>
int reads(lua_State* lua) {
  charge_arguments(lua, first);
  return call_original(lua);
}

/// The same, for a function that also makes a string.
template <int first = 1>
int makes_text(lua_State* lua) {
  reads<first>(lua);
  const std::size_t length = lua_rawlen(lua, -1);
  charge_text(lua, length);
  budget_of(lua).charge_steps(steps_for_bytes(length));
  return 1;
}

bool is_primitive(lua_State* lua, int index) {
  const int type = lua_type(lua, index);
  return type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING;
}

const char* type_name_of(lua_State* lua, int index) {
  return is_proxy(lua, index) ? "table" : luaL_typename(lua, index);
}

int string_byte(lua_State* lua) {
  const int results = reads<2>(lua);
  if (results > max_results) throw InputError("string.byte gives at most {} values", max_results);
  budget_of(lua).charge_steps(static_cast<std::uint64_t>(results / 4));
  return results;
}

int string_rep(lua_State* lua) {
  std::size_t length = 0;
  std::size_t separator = 0;
  luaL_checklstring(lua, 1, &length);
  luaL_optlstring(lua, 3, "", &separator);
  if (length + separator == 0) {
    lua_pushliteral(lua, "");
    return 1;
  }
  charge_scan(lua, 2);
  const auto count = static_cast<std::size_t>(
      std::clamp<lua_Integer>(luaL_checkinteger(lua, 2), 0, 2 * limits::text));
  if (count > 0) Budget::require_text_fits(count * length + (count - 1) * separator);
  return makes_text<4>(lua);
}

// It finds plain text only, since a pattern can take for ever.
int string_find(lua_State* lua) {
  constexpr lua_Integer positions_per_step = 16;
  std::size_t length = 0;
  std::size_t part = 0;
  luaL_checklstring(lua, 1, &length);
  luaL_checklstring(lua, 2, &part);
  if (length * part > limits::text) throw InputError("those texts are too long for string.find");
  charge_arguments(lua, 2);
  const auto end = static_cast<lua_Integer>(length);
  const lua_Integer start = std::clamp(luaL_optinteger(lua, 3, 1), -end, end);
  lua_settop(lua, 3);
  lua_pushboolean(lua, 1);
  const int results = call_original(lua);
  const lua_Integer searched =
      (results == 2 ? lua_tointeger(lua, -1) : end) - (start < 0 ? end + start : start);
  if (searched > 0)
    budget_of(lua).charge_steps(static_cast<std::uint64_t>(searched / positions_per_step));
  return results;
}

void refuse_addresses(std::string_view pattern) {
  for (std::size_t at = pattern.find('%'); at != std::string_view::npos;
       at = pattern.find('%', at + 1)) {
    at = pattern.find_first_not_of("-+ #.0123456789", at + 1);
    if (at == std::string_view::npos) return;
    if (pattern[at] == 'p') throw InputError("string.format has no %p");
  }
}

int string_format(lua_State* lua) {
  // Digits are slow to make, and one number can have hundreds.
  constexpr std::size_t max_digits = 400;
  constexpr std::size_t digits_per_step = 4;
  luaL_checkstring(lua, 1);
  refuse_addresses(text_at(lua, 1));
  std::size_t numbers = 0;
  for (int argument = lua_gettop(lua); argument > 1; --argument) {
    numbers += lua_isnumber(lua, argument);
    if (is_primitive(lua, argument)) continue;
    lua_pushstring(lua, type_name_of(lua, argument));
    lua_replace(lua, argument);
  }
  makes_text(lua);
  budget_of(lua).charge_steps(std::min<std::size_t>(lua_rawlen(lua, -1), numbers * max_digits) /
                              digits_per_step);
  return 1;
}

int math_fmod(lua_State* lua) {
  charge_arguments(lua, 1);
  charge_remainder(lua, lua_tonumber(lua, 1), lua_tonumber(lua, 2));
  return call_original(lua);
}

// Releases of Lua 5.4 differ in whether this takes a string.
int math_tointeger(lua_State* lua) {
  luaL_checkany(lua, 1);
  charge_scan(lua, 1);
  int is_whole = 0;
  const lua_Integer number = lua_tointegerx(lua, 1, &is_whole);
  is_whole != 0 ? lua_pushinteger(lua, number) : lua_pushnil(lua);
  return 1;
}

// Functions that replace Lua's own.

template <int phase>
int math_sine(lua_State* lua) {
  charge_scan(lua, 1);
  const double degrees = luaL_checknumber(lua, 1) * (180 / std::numbers::pi);
  charge_remainder(lua, degrees, 360);
  lua_pushnumber(lua, sine_of_degrees(phase == 0 ? degrees : degrees + phase));
  return 1;
}

int math_random(lua_State* lua) {
  charge_arguments(lua, 1);
  lua_settop(lua, 2);
  const double* share = CallState::of(lua).engine->ask({Call::Kind::random})->number();
  if (share == nullptr) throw InputError("the engine gave no random number");
  if (lua_toboolean(lua, 1) == 0) {
    lua_pushnumber(lua, *share);
    return 1;
  }
  if (lua_toboolean(lua, 2) == 0) {
    lua_copy(lua, 1, 2);
    lua_pushinteger(lua, 1);
    lua_replace(lua, 1);
  }
  lua_pushvalue(lua, 1);
  lua_arith(lua, LUA_OPSUB);
  lua_pushinteger(lua, 1);
  lua_arith(lua, LUA_OPADD);
  const double offset = std::floor(*share * lua_tonumber(lua, 2));
  lua_pop(lua, 1);
  std::abs(offset) < 0x1p63 ? lua_pushinteger(lua, static_cast<lua_Integer>(offset))
                            : lua_pushnumber(lua, offset);
  lua_arith(lua, LUA_OPADD);
  return 1;
}

int base_type(lua_State* lua) {
  luaL_checkany(lua, 1);
  lua_pushstring(lua, type_name_of(lua, 1));
  return 1;
}

// Lua's own would give an address.
int base_tostring(lua_State* lua) {
  constexpr std::uint64_t steps_per_number = 4;
  lua_settop(lua, 1);
  if (!is_primitive(lua, 1)) return base_type(lua);
  luaL_tolstring(lua, 1, nullptr);
  if (lua_type(lua, 1) != LUA_TNUMBER) return 1;
  budget_of(lua).charge_steps(steps_per_number);
  charge_text(lua, lua_rawlen(lua, -1));
  return 1;
}

int base_print(lua_State* lua) {
  return call_engine_method(lua, "self", "print", 1) == suspend ? suspend : 0;
}

// Refusals. The upvalue starts or ends the message.

int refuse_unknown(lua_State* lua) {
  throw InputError("{}{}", text_at(lua, lua_upvalueindex(1)),
                   is_primitive(lua, 2) ? luaL_tolstring(lua, 2, nullptr) : type_name_of(lua, 2));
}

int refuse_change(lua_State* lua) {
  throw InputError("{} cannot be changed", text_at(lua, lua_upvalueindex(1)));
}

/// Makes it an error to read a missing member of the table at the top of the stack.
void refuse_unknown_members(lua_State* lua, const std::string& message) {
  lua_newtable(lua);
  lua_pushstring(lua, message.c_str());
  lua_pushcclosure(lua, bound<refuse_unknown>, 1);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
}

/// Pops a table of members, and stores a read-only view of it in the table below.
void set_module(lua_State* lua, const char* name) {
  refuse_unknown_members(lua, fmt::format("scripts have no {}.", name));
  lua_newtable(lua);
  lua_newtable(lua);
  lua_rotate(lua, -3, -1);
  lua_setfield(lua, -2, "__index");
  lua_pushstring(lua, name);
  lua_pushcclosure(lua, bound<refuse_change>, 1);
  lua_setfield(lua, -2, "__newindex");
  lua_setmetatable(lua, -2);
  lua_setfield(lua, -2, name);
}

/// Members of one of Lua's libraries. Without a wrapper, they must take constant time.
struct Members {
  std::initializer_list<const char*> names;
  lua_CFunction wrapper = nullptr;
};

/// Replaces the table at the top of the stack with a new one that has only those members.
void keep_only(lua_State* lua, std::initializer_list<Members> kept) {
  lua_newtable(lua);
  for (const auto& [names, wrapper] : kept) {
    for (const char* name : names) {
      lua_getfield(lua, -2, name);
      if (wrapper != nullptr) lua_pushcclosure(lua, wrapper, 1);
      lua_setfield(lua, -2, name);
    }
  }
  lua_remove(lua, -2);
}

void push_original(lua_State* lua, lua_CFunction open) {
  lua_pushcfunction(lua, open);
  lua_call(lua, 0, 1);
}

void push_math_library(lua_State* lua) {
  push_original(lua, luaopen_math);
  keep_only(lua,
            {{{"huge", "maxinteger", "mininteger", "pi", "type"}},
             {{"abs", "ceil", "deg", "floor", "max", "min", "modf", "rad", "sqrt"}, bound<reads<>>},
             {{"fmod"}, bound<math_fmod>}});
  set_function(lua, "cos", bound<math_sine<90>>);
  set_function(lua, "random", bound<math_random>);
  set_function(lua, "sin", bound<math_sine<0>>);
  set_function(lua, "tointeger", bound<math_tointeger>);
}

void push_string_library(lua_State* lua) {
  push_original(lua, luaopen_string);
  keep_only(lua, {{{"len"}},
                  {{"char", "lower", "reverse", "upper"}, bound<makes_text<>>},
                  {{"sub"}, bound<makes_text<2>>},
                  {{"byte"}, bound<string_byte>},
                  {{"find"}, bound<string_find>},
                  {{"format"}, bound<string_format>},
                  {{"rep"}, bound<string_rep>}});
  // The strings' metatable gives them their methods, and converts them for arithmetic.
  lua_pushliteral(lua, "");
  lua_getmetatable(lua, -1);
  keep_only(lua, {{{"__add", "__sub", "__mul", "__mod", "__pow", "__div", "__idiv", "__unm"},
                   bound<reads<>>}});
  lua_pushvalue(lua, -3);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}

}  // namespace

void push_library(lua_State* lua) {
  push_original(lua, luaopen_base);
  keep_only(lua, {{{"assert", "error"}}, {{"select", "tonumber"}, bound<reads<>>}});
  set_function(lua, "print", bound<base_print>);
  set_function(lua, "tostring", bound<base_tostring>);
  set_function(lua, "type", base_type);
  set_iterators(lua);
  push_math_library(lua);
  set_module(lua, "math");
  push_string_library(lua);
  set_module(lua, "string");
  push_table_library(lua);
  set_module(lua, "table");
  refuse_unknown_members(lua, "there is nothing called ");
}

}  // namespace throng::script
