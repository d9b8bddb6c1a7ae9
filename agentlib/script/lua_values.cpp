#include <lua.hpp>

#include <cmath>

#include "agentlib/script/sandbox.h"

namespace throng::script {
namespace {

struct ValueReader {
  Value read(int index, int depth) {
    add_bytes(Value().byte_size());
    switch (lua_type(lua, index)) {
      case LUA_TNIL: return {};
      case LUA_TBOOLEAN: return lua_toboolean(lua, index) != 0;
      case LUA_TNUMBER:
        if (!std::isfinite(lua_tonumber(lua, index))) throw InputError("a number is not finite");
        return lua_tonumber(lua, index);
      case LUA_TSTRING: {
        std::size_t size = 0;
        const char* text = lua_tolstring(lua, index, &size);
        add_bytes(size);
        return std::string(text, size);
      }
      case LUA_TTABLE: return read_table(lua_absindex(lua, index), depth + 1);
      default:
        throw InputError("only numbers, texts, true, false and tables can be kept or passed on");
    }
  }

  void add_bytes(std::size_t bytes) {
    byte_size += bytes;
    if (byte_size > Value::max_bytes)
      throw InputError("a value can take at most {} KiB", Value::max_bytes >> 10);
  }

  Value read_table(int index, int depth) {
    if (depth > Value::max_depth || lua_checkstack(lua, 2) == 0)
      throw InputError("tables can lie at most {} deep in each other", Value::max_depth);
    Value table = Value::table();
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
      const Value key = read(-2, depth);
      table.set(key, read(-1, depth));
    }
    return table;
  }

  lua_State* lua = nullptr;
  std::size_t byte_size = 0;
};

bool is_plain(lua_State* lua, int index, int depth, int& entries_left) {
  if (!lua_istable(lua, index)) return true;
  if (depth == Value::max_depth || lua_checkstack(lua, 2) == 0 || lua_getmetatable(lua, index) != 0)
    return false;
  for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
    --entries_left;
    if (entries_left < 0 || lua_type(lua, -2) >= LUA_TTABLE ||
        !is_plain(lua, lua_gettop(lua), depth + 1, entries_left))
      return false;
  }
  return true;
}

}  // namespace

void push_value(lua_State* lua, const Value& value) {
  if (lua_checkstack(lua, 3) == 0) throw InputError("functions call each other too deeply");
  if (value.boolean() != nullptr) {
    lua_pushboolean(lua, static_cast<int>(*value.boolean()));
  } else if (value.is_integer()) {
    lua_pushinteger(lua, static_cast<lua_Integer>(*value.number()));
  } else if (value.number() != nullptr) {
    lua_pushnumber(lua, *value.number());
  } else if (value.text() != nullptr) {
    lua_pushlstring(lua, value.text()->data(), value.text()->size());
  } else if (value.entries() != nullptr) {
    const auto count = static_cast<int>(value.entries()->size());
    const bool has_names = count > 0 && value.entries()->front().key.text() != nullptr;
    lua_createtable(lua, 0, has_names ? count : 0);
    for (const auto& [key, item] : *value.entries()) {
      push_value(lua, key);
      push_value(lua, item);
      lua_rawset(lua, -3);
    }
  } else {
    lua_pushnil(lua);
  }
}

bool holds_only_small_plain_values(lua_State* lua) {
  int entries_left = 64;
  const int count = lua_gettop(lua);
  bool are_plain = true;
  for (int index = 1; are_plain && index <= count; ++index) {
    are_plain = is_plain(lua, index, 0, entries_left);
  }
  lua_settop(lua, count);
  return are_plain;
}

Value read_value(lua_State* lua, int index) {
  return ValueReader{lua}.read(index, 0);
}

}  // namespace throng::script
