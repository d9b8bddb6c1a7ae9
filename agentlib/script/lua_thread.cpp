#include "agentlib/script/lua_thread.h"

#include <tuple>

#include "agentlib/script/tables.h"
#include "base/text.h"

namespace throng::script {
namespace {

locale_t c_locale() {
  static const locale_t locale = newlocale(LC_ALL_MASK, "C", nullptr);
  return locale;
}

/// Finds the script's line in the stack, which a failed coroutine keeps.
int current_line(lua_State* stack) {
  constexpr int max_levels = 100;
  lua_Debug frame{};
  for (int level = 0; level < max_levels && lua_getstack(stack, level, &frame) != 0; ++level) {
    lua_getinfo(stack, "l", &frame);
    if (frame.currentline > 0) return frame.currentline;
  }
  return 1;
}

}  // namespace

std::pair<std::string, std::string> line_and_cause(std::string_view message) {
  constexpr std::string_view prefix = "script:";
  constexpr std::size_t max_length = 300;
  message = message.substr(0, max_length);
  const std::size_t end = message.find(": ", prefix.size());
  if (!message.starts_with(prefix) || end == std::string_view::npos)
    return {"", to_valid_utf8(message)};
  return {std::string(message.substr(prefix.size(), end - prefix.size())),
          to_valid_utf8(message.substr(end + 2))};
}

PlainLocale::PlainLocale() : outer_(uselocale(c_locale())) {}

PlainLocale::~PlainLocale() {
  uselocale(outer_);
}

LuaThread::LuaThread(Sandbox& sandbox, ScriptId script) : sandbox_(sandbox), script_(script) {
  if (sandbox.idle_threads_.empty()) {
    stack_ = lua_newthread(sandbox.lua_);
    registry_ref_ = luaL_ref(sandbox.lua_, LUA_REGISTRYINDEX);
  } else {
    std::tie(stack_, registry_ref_) = sandbox.idle_threads_.back();
    sandbox.idle_threads_.pop_back();
  }
  state_.pool = &sandbox.blocks_;
  state_.attach_to(stack_);
}

LuaThread::~LuaThread() {
  constexpr std::size_t max_idle = 8;
  if (lua_status(stack_) == LUA_OK && sandbox_.idle_threads_.size() < max_idle) {
    lua_settop(stack_, 0);
    sandbox_.idle_threads_.emplace_back(stack_, registry_ref_);
  } else {
    luaL_unref(sandbox_.lua_, LUA_REGISTRYINDEX, registry_ref_);
  }
}

// The top level cannot wait, because it has no handles and has run once without an engine.
void LuaThread::run_top_level() {
  const Sandbox::Script& script = sandbox_.scripts_[script_];
  push_globals(stack_, static_cast<int>(script.functions.size() + script.tables.entries()->size()));
  lua_rawgeti(stack_, LUA_REGISTRYINDEX, script.chunk);
  lua_pushvalue(stack_, 1);
  resume(1);
  lua_settop(stack_, 1);
}

void LuaThread::select_function(std::string_view name) {
  const auto select = [&](std::string_view member) {
    if (!lua_istable(stack_, 1)) return;
    lua_pushlstring(stack_, member.data(), member.size());
    get_entry(stack_, 1);
    lua_replace(stack_, 1);
  };
  const std::size_t dot = name.find('.');
  select(name.substr(0, dot));
  if (dot != std::string_view::npos) select(name.substr(dot + 1));
  if (!lua_isfunction(stack_, 1)) throw InputError("there is nothing called {}", name);
}

bool LuaThread::resume(int arguments) {
  int results = 0;
  const int status = lua_resume(stack_, nullptr, arguments, &results);
  if (status == LUA_OK || status == LUA_YIELD) return status == LUA_OK;
  // The budget never leaves it to the allocator to refuse, so this is not the script's fault.
  if (status == LUA_ERRMEM) throw std::bad_alloc();
  throw InputError(
      "{}", lua_type(stack_, -1) == LUA_TSTRING ? lua_tostring(stack_, -1) : "it raised an error");
}

void LuaThread::fail(std::string_view message) const {
  throw ScriptError("{}:{}: {}", sandbox_.scripts_[script_].file, current_line(stack_),
                    line_and_cause(message).second);
}

}  // namespace throng::script
