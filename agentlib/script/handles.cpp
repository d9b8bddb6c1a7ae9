#include "agentlib/script/handles.h"

#include "agentlib/script/lua_values.h"

namespace throng::script {
namespace {

constexpr const char* proxy_metatable = "(proxy)";

// A proxy's user values are its path: the handle, a field's name, and keys within that field.
// Its block holds the length of the path.

int path_length(lua_State* lua, int proxy) {
  return *static_cast<const int*>(lua_touserdata(lua, proxy));
}

void push_new_proxy(lua_State* lua, int length) {
  new (lua_newuserdatauv(lua, sizeof length, length)) int(length);
}

/// Pushes a proxy's path, and returns the index of its first element.
int push_path(lua_State* lua, int proxy) {
  const int length = path_length(lua, proxy);
  if (lua_checkstack(lua, length + LUA_MINSTACK) == 0)
    throw InputError("functions call each other too deeply");
  for (int position = 1; position <= length; ++position) {
    lua_getiuservalue(lua, proxy, position);
  }
  return lua_gettop(lua) - length + 1;
}

std::vector<Value> read_values_from(lua_State* lua, int first) {
  const int last = lua_gettop(lua);
  std::vector<Value> values;
  values.reserve(std::max(last + 1 - first, 0));
  for (int index = first; index <= last; ++index) {
    values.push_back(read_value(lua, index));
  }
  return values;
}

/// The stack holds a path from `path` on, and then any other arguments. Only a method can wait.
const Value& ask_about_path(lua_State* lua, Call::Kind kind, int path) {
  const std::vector<Value> arguments = read_values_from(lua, path + 2);
  return *CallState::of(lua).engine->ask(
      {kind, text_at(lua, path), text_at(lua, path + 1), arguments});
}

/// Appends the key, which is a metamethod's second argument, to the path at the top of the stack.
void push_key(lua_State* lua, int path) {
  const int type = lua_type(lua, 2);
  const bool is_field_name = lua_gettop(lua) == path;
  if (is_field_name ? type != LUA_TSTRING
                    : type == LUA_TNIL || type == LUA_TTABLE || type == LUA_TUSERDATA)
    throw InputError("that cannot be a key of {}", read_value(lua, lua_gettop(lua)).to_string());
  lua_pushvalue(lua, 2);
}

int get_through_path(lua_State* lua, int path) {
  push_key(lua, path);
  const Value& value = ask_about_path(lua, Call::Kind::get, path);
  if (value.entries() == nullptr) {
    push_value(lua, value);
    return 1;
  }
  const int length = lua_gettop(lua) - path + 1;
  budget_of(lua).charge_memory(sizes::table + static_cast<std::size_t>(length) * sizes::list_item);
  push_new_proxy(lua, length);
  luaL_setmetatable(lua, proxy_metatable);
  lua_insert(lua, path);
  for (int position = length; position > 0; --position) {
    lua_setiuservalue(lua, path, position);
  }
  return 1;
}

int on_proxy_get(lua_State* lua) {
  return get_through_path(lua, push_path(lua, 1));
}

/// Lua calls this for a name that is not among a handle's methods. The upvalue names the handle.
int on_field_get(lua_State* lua) {
  lua_pushvalue(lua, lua_upvalueindex(1));
  return get_through_path(lua, lua_gettop(lua));
}

int on_proxy_set(lua_State* lua) {
  const int path = push_path(lua, 1);
  push_key(lua, path);
  lua_pushvalue(lua, 3);
  ask_about_path(lua, Call::Kind::set, path);
  return 0;
}

int on_proxy_length(lua_State* lua) {
  if (is_handle(lua, 1)) {
    lua_pushinteger(lua, 0);
  } else {
    push_value(lua, ask_about_path(lua, Call::Kind::length, push_path(lua, 1)));
  }
  return 1;
}

/// The upvalues name the handle and the method.
int on_method_call(lua_State* lua) {
  const std::string_view handle = text_at(lua, lua_upvalueindex(1));
  const std::string_view name = text_at(lua, lua_upvalueindex(2));
  if (!is_proxy(lua, 1)) throw InputError("write {}:{}(), with a colon", handle, name);
  return call_engine_method(lua, handle, name, 2);
}

void set_proxy_metamethods(lua_State* lua) {
  set_function(lua, "__index", bound<on_proxy_get>);
  set_function(lua, "__newindex", bound<on_proxy_set>);
  set_function(lua, "__len", bound<on_proxy_length>);
  // Lua's error messages give this as the type.
  lua_pushliteral(lua, "table");
  lua_setfield(lua, -2, "__name");
}

void push_method_table(lua_State* lua, const std::string& handle,
                       const std::vector<std::string>& methods) {
  lua_newtable(lua);
  for (const std::string& method : methods) {
    lua_pushstring(lua, handle.c_str());
    lua_pushstring(lua, method.c_str());
    lua_pushcclosure(lua, bound<on_method_call>, 2);
    lua_setfield(lua, -2, method.c_str());
  }
  lua_newtable(lua);
  lua_pushstring(lua, handle.c_str());
  lua_pushcclosure(lua, bound<on_field_get>, 1);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
}

}  // namespace

void define_handle(lua_State* lua, const std::string& name,
                   const std::vector<std::string>& methods) {
  if (luaL_newmetatable(lua, proxy_metatable) != 0) set_proxy_metamethods(lua);
  lua_pop(lua, 1);
  push_new_proxy(lua, 1);
  lua_pushstring(lua, name.c_str());
  lua_setiuservalue(lua, -2, 1);
  lua_newtable(lua);
  set_proxy_metamethods(lua);
  push_method_table(lua, name, methods);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
  lua_setfield(lua, LUA_REGISTRYINDEX, name.c_str());
}

// The name may come from a checkpoint, and the registry holds other things too.
void push_handle(lua_State* lua, const std::string& name) {
  if (lua_getfield(lua, LUA_REGISTRYINDEX, name.c_str()) != LUA_TUSERDATA)
    throw InputError("there is nothing called {}", name);
}

bool is_handle(lua_State* lua, int proxy) {
  return path_length(lua, proxy) == 1;
}

Value read_proxy(lua_State* lua, int proxy) {
  const int path = push_path(lua, proxy);
  Value value = is_handle(lua, proxy) ? Value(text_at(lua, path))
                                      : ask_about_path(lua, Call::Kind::copy, path);
  lua_settop(lua, path - 1);
  return value;
}

int call_engine_method(lua_State* lua, std::string_view handle, std::string_view name, int first) {
  const std::vector<Value> arguments = read_values_from(lua, first);
  const Value* answer =
      CallState::of(lua).engine->ask({Call::Kind::method, handle, name, arguments});
  if (answer == nullptr) return suspend;
  push_value(lua, *answer);
  return 1;
}

}  // namespace throng::script
