// Lua's own functions take any number of steps, and its sort draws pivots from the clock. The order
// in which these read and write a proxy is part of the stored format, since calls are replayed.
#include "agentlib/script/table_library.h"

#include <algorithm>

#include "agentlib/script/handles.h"
#include "agentlib/script/hooks.h"
#include "agentlib/script/lua_values.h"
#include "agentlib/script/tables.h"

namespace throng::script {
namespace {

void require_table(lua_State* lua) {
  if (!is_proxy(lua, 1)) luaL_checktype(lua, 1, LUA_TTABLE);
}

lua_Integer length_of_list(lua_State* lua) {
  require_table(lua);
  return luaL_len(lua, 1);
}

lua_Integer integer_or(lua_State* lua, int argument, lua_Integer fallback) {
  charge_scan(lua, argument);
  return luaL_optinteger(lua, argument, fallback);
}

void charge_items(lua_State* lua, lua_Integer count, std::uint64_t steps_each) {
  const auto capped = std::clamp<lua_Integer>(count, 0, limits::steps_per_slice + 1);
  budget_of(lua).charge_steps(1 + static_cast<std::uint64_t>(capped) * steps_each);
}

int table_insert(lua_State* lua) {
  const lua_Integer count = length_of_list(lua);
  const int item = lua_gettop(lua) == 2 ? 2 : 3;
  lua_Integer position = count + 1;
  if (item == 3) position = lua_type(lua, 2) == LUA_TNUMBER ? lua_tointeger(lua, 2) : 0;
  if (position < 1 || position > count + 1)
    throw InputError("table.insert needs an item, or a position in the list and an item");
  lua_settop(lua, item);
  charge_items(lua, count + 1 - position, 1);
  for (lua_Integer from = count; from >= position; --from) {
    lua_geti(lua, 1, from);
    lua_seti(lua, 1, from + 1);
  }
  lua_seti(lua, 1, position);
  return 0;
}

int table_remove(lua_State* lua) {
  const lua_Integer count = length_of_list(lua);
  const lua_Integer position = lua_toboolean(lua, 2) != 0 ? integer_or(lua, 2, count) : count;
  if (position < 1 || position > count) {
    lua_pushnil(lua);
    return 1;
  }
  charge_items(lua, count - position, 1);
  lua_geti(lua, 1, position);
  for (lua_Integer to = position; to < count; ++to) {
    lua_geti(lua, 1, to + 1);
    lua_seti(lua, 1, to);
  }
  lua_pushnil(lua);
  lua_seti(lua, 1, count);
  return 1;
}

int table_concat(lua_State* lua) {
  constexpr std::uint64_t steps_per_number = 4;
  const lua_Integer count = length_of_list(lua);
  std::size_t separator_size = 0;
  const char* separator = luaL_optlstring(lua, 2, "", &separator_size);
  const lua_Integer first = integer_or(lua, 3, 1);
  const lua_Integer last = integer_or(lua, 4, count);
  Budget& budget = budget_of(lua);
  luaL_Buffer buffer{};
  luaL_buffinit(lua, &buffer);
  for (lua_Integer position = first; position <= last; ++position) {
    const int type = lua_geti(lua, 1, position);
    if (type != LUA_TSTRING && type != LUA_TNUMBER)
      throw InputError("invalid value (at index {}) in table for 'concat'", position);
    budget.charge_steps(type == LUA_TNUMBER ? steps_per_number : 1);
    luaL_addvalue(&buffer);
    Budget::require_text_fits(luaL_bufflen(&buffer));
    if (position == last) break;
    luaL_addlstring(&buffer, separator, separator_size);
  }
  luaL_pushresult(&buffer);
  charge_text(lua, lua_rawlen(lua, -1));
  return 1;
}

int table_pack(lua_State* lua) {
  const int count = lua_gettop(lua);
  charge_items(lua, count, 1);
  lua_createtable(lua, count, 1);
  lua_insert(lua, 1);
  for (int position = count; position > 0; --position) {
    lua_rawseti(lua, 1, position);
  }
  lua_pushinteger(lua, count);
  lua_setfield(lua, 1, "n");
  adopt_table(lua, static_cast<std::size_t>(count) + 1, TableKeys::names);
  return 1;
}

int table_unpack(lua_State* lua) {
  const lua_Integer first = integer_or(lua, 2, 1);
  const lua_Integer last = lua_isnoneornil(lua, 3) ? length_of_list(lua) : integer_or(lua, 3, 0);
  if (first > last) return 0;
  if (static_cast<lua_Unsigned>(last) - static_cast<lua_Unsigned>(first) >= max_results)
    throw InputError("table.unpack gives at most {} values", max_results);
  const int count = static_cast<int>(last - first) + 1;
  charge_items(lua, count / 4, 1);
  luaL_checkstack(lua, count, nullptr);
  for (int offset = 0; offset < count; ++offset) {
    lua_geti(lua, 1, first + offset);
  }
  return count;
}

// While sorting, the stack holds the list, the script's comparison, and two lists to merge between.
constexpr int comparison_index = 2;
constexpr int merge_source = 3;
constexpr int merge_target = 4;

bool is_before(lua_State* lua, lua_Integer one, lua_Integer other) {
  const bool has_comparison = lua_toboolean(lua, comparison_index) != 0;
  if (has_comparison) lua_pushvalue(lua, comparison_index);
  lua_rawgeti(lua, merge_source, one);
  lua_rawgeti(lua, merge_source, other);
  if (has_comparison) {
    lua_call(lua, 2, 1);
  } else {
    charge_scan(lua, -1);
    lua_pushboolean(lua, lua_compare(lua, -2, -1, LUA_OPLT));
  }
  const bool result = lua_toboolean(lua, -1) != 0;
  lua_settop(lua, merge_target);
  return result;
}

void merge(lua_State* lua, lua_Integer start, lua_Integer middle, lua_Integer stop) {
  lua_Integer left = start;
  lua_Integer right = middle;
  for (lua_Integer position = start; position < stop; ++position) {
    const bool takes_left = left < middle && (right == stop || !is_before(lua, right, left));
    lua_rawgeti(lua, merge_source, takes_left ? left++ : right++);
    lua_rawseti(lua, merge_target, position);
  }
}

int table_sort(lua_State* lua) {
  constexpr std::uint64_t steps_per_move = 2;
  const lua_Integer count = length_of_list(lua);
  charge_items(lua, count, steps_per_move);
  budget_of(lua).charge_memory(2 * static_cast<std::size_t>(count) * sizes::list_item);
  lua_settop(lua, comparison_index);
  lua_createtable(lua, static_cast<int>(count), 0);
  lua_createtable(lua, static_cast<int>(count), 0);
  for (lua_Integer position = 1; position <= count; ++position) {
    lua_geti(lua, 1, position);
    lua_rawseti(lua, merge_source, position);
  }
  for (lua_Integer width = 1; width < count; width *= 2) {
    charge_items(lua, count, steps_per_move);
    for (lua_Integer start = 1; start <= count; start += 2 * width) {
      merge(lua, start, std::min(start + width, count + 1), std::min(start + 2 * width, count + 1));
    }
    lua_insert(lua, merge_source);
  }
  for (lua_Integer position = 1; position <= count; ++position) {
    lua_rawgeti(lua, merge_source, position);
    lua_seti(lua, 1, position);
  }
  return 0;
}

/// The upvalues are the table, the list of its keys, and how many of those have been given.
int next_pair(lua_State* lua) {
  const int table = lua_upvalueindex(1);
  for (lua_Integer position = lua_tointeger(lua, lua_upvalueindex(3)) + 1;; ++position) {
    lua_settop(lua, 0);
    lua_pushinteger(lua, position);
    lua_replace(lua, lua_upvalueindex(3));
    if (lua_rawgeti(lua, lua_upvalueindex(2), position) == LUA_TNIL) return 0;
    lua_pushvalue(lua, 1);
    // The loop's body may have removed the entry.
    if (lua_gettable(lua, table) == LUA_TNIL) continue;
    if (!is_proxy(lua, table)) return 2;
    lua_copy(lua, 1, 2);
    lua_gettable(lua, table);
    return 2;
  }
}

void push_keys_of(lua_State* lua, int table) {
  const std::vector<TableKey> keys = sorted_keys(lua, table);
  budget_of(lua).charge_memory(sizes::function + sizes::table + keys.size() * sizes::list_item);
  lua_createtable(lua, static_cast<int>(keys.size()), 0);
  lua_Integer position = 0;
  for (const TableKey& key : keys) {
    // Lua makes a new copy of all but a short string.
    if (steps_for_bytes(key.text.size()) > 0) charge_text(lua, key.text.size());
    key.push(lua);
    lua_rawseti(lua, -2, ++position);
  }
}

int sorted_pairs(lua_State* lua) {
  lua_settop(lua, 1);
  if (is_proxy(lua, 1)) {
    const Value copy = read_proxy(lua, 1);
    if (is_handle(lua, 1)) throw InputError("pairs cannot list what {} has", copy.to_string());
    push_value(lua, copy);
  }
  if (!lua_istable(lua, -1)) throw InputError("pairs needs a table");
  push_keys_of(lua, lua_gettop(lua));
  if (lua_gettop(lua) > 2) lua_remove(lua, 2);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, bound<next_pair>, 3);
  return 1;
}

// Unlike Lua's own, this converts no string to the position.
int next_item(lua_State* lua) {
  luaL_checktype(lua, 2, LUA_TNUMBER);
  const auto position =
      static_cast<lua_Integer>(static_cast<lua_Unsigned>(lua_tointeger(lua, 2)) + 1);
  lua_pushinteger(lua, position);
  return lua_geti(lua, 1, position) == LUA_TNIL ? 1 : 2;
}

int items_in_order(lua_State* lua) {
  luaL_checkany(lua, 1);
  lua_pushcfunction(lua, next_item);
  lua_pushvalue(lua, 1);
  lua_pushinteger(lua, 0);
  return 3;
}

}  // namespace

void push_table_library(lua_State* lua) {
  lua_newtable(lua);
  set_function(lua, "concat", bound<table_concat>);
  set_function(lua, "insert", bound<table_insert>);
  set_function(lua, "pack", bound<table_pack>);
  set_function(lua, "remove", bound<table_remove>);
  set_function(lua, "sort", bound<table_sort>);
  set_function(lua, "unpack", bound<table_unpack>);
}

void set_iterators(lua_State* lua) {
  set_function(lua, "pairs", bound<sorted_pairs>);
  set_function(lua, "ipairs", items_in_order);
}

}  // namespace throng::script
