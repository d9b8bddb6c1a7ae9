#include "agentlib/script/sandbox.h"

#include "agentlib/script/handles.h"
#include "agentlib/script/hooks.h"
#include "agentlib/script/instrumenter.h"
#include "agentlib/script/library.h"
#include "agentlib/script/lua_thread.h"
#include "agentlib/script/tables.h"
#include "base/text.h"

namespace throng::script {
namespace {

// For a new object, Lua passes the object's type in `old_size`.
void* allocate_for_lua(void* pool, void* block, std::size_t old_size, std::size_t size) {
  return static_cast<BlockPool*>(pool)->resize(block, block == nullptr ? 0 : old_size, size);
}

class NoEngine final : public EngineLink {
 public:
  const Value* ask(Call /*call*/) override {
    throw InputError("this can only be done within a function");
  }
};

/// Lists a table's functions as `true`. The globals also list their tables, and those their
/// strings.
Value outline_of(lua_State* lua, int table, bool is_outermost) {
  Value outline = Value::table();
  for (const TableKey& key : sorted_keys(lua, table)) {
    if (key.kind != TableKey::Kind::text) continue;
    key.push(lua);
    get_entry(lua, table);
    const int type = lua_type(lua, -1);
    if (type == LUA_TFUNCTION) {
      outline.set(key.text, true);
    } else if (type == LUA_TTABLE && is_outermost) {
      outline.set(key.text, outline_of(lua, lua_gettop(lua), false));
    } else if (type == LUA_TSTRING && !is_outermost) {
      budget_of(lua).charge_text(lua_rawlen(lua, -1));
      outline.set(key.text, text_at(lua, -1));
    }
    lua_pop(lua, 1);
  }
  return outline;
}

}  // namespace

Sandbox::Sandbox(const Methods& methods) : lua_(lua_newstate(allocate_for_lua, &blocks_)) {
  open_tables(lua_);
  push_library(lua_);
  set_library(lua_);
  for (const auto& [handle, names] : methods) {
    define_handle(lua_, handle, names);
  }
}

Sandbox::~Sandbox() {
  lua_close(lua_);
}

bool Sandbox::load(const std::string& source) {
  const PlainLocale locale;
  lua_settop(lua_, 0);
  return luaL_loadbufferx(lua_, source.data(), source.size(), chunk_name, "t") == LUA_OK;
}

ScriptId Sandbox::compile(const std::string& file, const std::string& text) {
  try {
    // Lua first checks the script as it was written, so that a message quotes the user's words.
    const std::string source = load(text) ? text : straighten_quotes(text);
    if (!load(source) || !load(instrument(source))) throw InputError("{}", text_at(lua_, -1));
  } catch (const InputError& error) {
    const auto [line, cause] = line_and_cause(error.what());
    throw ScriptError("{}:{}: {}", file, line.empty() ? "1" : line, cause);
  }
  push_hooks(lua_);
  lua_call(lua_, hook_names.size() + 1, 1);
  const ScriptId id = scripts_.add({file, luaL_ref(lua_, LUA_REGISTRYINDEX)});
  read_outline(id);
  return id;
}

void Sandbox::read_outline(ScriptId id) {
  NoEngine engine;
  LuaThread trial(*this, id);
  const Value globals = trial.run(engine, [&] {
    trial.run_top_level();
    return outline_of(trial.stack(), 1, true);
  });
  for (const auto& [name, what] : *globals.entries()) {
    if (what.entries() != nullptr) {
      scripts_[id].tables.set(name, what);
    } else {
      scripts_[id].functions.insert(name.to_string());
    }
  }
}

}  // namespace throng::script
