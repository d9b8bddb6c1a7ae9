#include "agentlib/script/lua_values.h"

#include <algorithm>
#include <cmath>

#include "agentlib/script/handles.h"
#include "agentlib/script/hooks.h"
#include "agentlib/script/tables.h"

namespace throng::script {
namespace {

void reserve_stack(lua_State* lua) {
  if (lua_checkstack(lua, LUA_MINSTACK) == 0)
    throw InputError("functions call each other too deeply");
}

struct ValueReader {
  Value read(int index, int depth) {
    add_bytes(Value().byte_size());
    switch (lua_type(lua, index)) {
      case LUA_TNIL: return {};
      case LUA_TBOOLEAN: return lua_toboolean(lua, index) != 0;
      case LUA_TNUMBER:
        if (!std::isfinite(lua_tonumber(lua, index))) throw InputError("a number is not finite");
        return lua_tonumber(lua, index);
      case LUA_TSTRING: add_bytes(lua_rawlen(lua, index)); return text_at(lua, index);
      case LUA_TTABLE: return read_table(index, depth + 1);
      case LUA_TUSERDATA: return read_copy(index, depth);
      default:
        throw InputError("only numbers, texts, true, false and tables can be kept or passed on");
    }
  }

  void add_bytes(std::size_t bytes) {
    byte_size += bytes;
    if (byte_size > Value::max_bytes)
      throw InputError("a value can take at most {} KiB", Value::max_bytes >> 10);
  }

  static void check_depth(int depth) {
    if (depth > Value::max_depth)
      throw InputError("tables can lie at most {} deep in each other", Value::max_depth);
  }

  Value read_copy(int proxy, int depth) {
    Value copy = read_proxy(lua, proxy);
    add_bytes(copy.byte_size() - Value().byte_size());
    check_depth(depth + copy.depth());
    return copy;
  }

  // The keys are read in order, because that decides which proxy is read or which error met first.
  Value read_table(int index, int depth) {
    check_depth(depth);
    reserve_stack(lua);
    Value table = Value::table();
    for (const TableKey& each : sorted_keys(lua, index)) {
      each.push(lua);
      const int top = lua_gettop(lua);
      const Value key = read(top, depth);
      get_entry(lua, index);
      table.set(key, read(top, depth));
      lua_pop(lua, 1);
    }
    return table;
  }

  lua_State* lua = nullptr;
  std::size_t byte_size = 0;
};

void push_table(lua_State* lua, const Value& table) {
  constexpr std::size_t max_shared_length = 40;
  const Value::Table& entries = *table.entries();
  const auto is_name = [](const Value::Entry& entry) {
    return entry.key.text() != nullptr && entry.key.text()->size() <= max_plain_key_length;
  };
  const auto size = static_cast<int>(entries.size());
  const auto items = static_cast<int>(table.length());
  budget_of(lua).charge_steps(entries.size());
  reserve_stack(lua);
  lua_createtable(lua, items, size - items);
  for (const auto& [key, item] : entries) {
    // Lua shares equal names, and a table's size covers them.
    if (key.text() != nullptr && key.text()->size() <= max_shared_length) {
      lua_pushlstring(lua, key.text()->data(), key.text()->size());
    } else {
      push_value(lua, key);
    }
    push_value(lua, item);
    lua_rawset(lua, -3);
  }
  TableKeys keys = TableKeys::positions;
  if (items < size)
    keys = std::ranges::all_of(entries, is_name) ? TableKeys::names : TableKeys::any;
  if (keys == TableKeys::any) budget_of(lua).charge_steps(steps_for_computed_keys(entries.size()));
  adopt_table(lua, entries.size(), keys);
}

}  // namespace

void push_value(lua_State* lua, const Value& value) {
  if (value.boolean() != nullptr) {
    lua_pushboolean(lua, static_cast<int>(*value.boolean()));
  } else if (value.is_integer()) {
    lua_pushinteger(lua, static_cast<lua_Integer>(*value.number()));
  } else if (value.number() != nullptr) {
    lua_pushnumber(lua, *value.number());
  } else if (value.text() != nullptr) {
    charge_text(lua, value.text()->size());
    lua_pushlstring(lua, value.text()->data(), value.text()->size());
  } else if (value.entries() != nullptr) {
    push_table(lua, value);
  } else {
    lua_pushnil(lua);
  }
}

Value read_value(lua_State* lua, int index) {
  ValueReader reader{lua};
  Value value = reader.read(lua_absindex(lua, index), 0);
  budget_of(lua).charge_steps(1 + steps_for_bytes(reader.byte_size));
  return value;
}

}  // namespace throng::script
