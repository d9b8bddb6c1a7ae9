#pragma once

#include <clocale>
#include <string>
#include <utility>

#include "agentlib/script/binding.h"
#include "agentlib/script/sandbox.h"

namespace throng::script {

inline constexpr const char* chunk_name = "=script";

/// Splits Lua's `script:12: cause`. The line is empty if the message has none.
std::pair<std::string, std::string> line_and_cause(std::string_view message);

/// Gives this thread the C locale while it lives. Lua orders strings, changes their case and writes
/// numbers by the locale, which a program that embeds this library may have set.
class PlainLocale {
 public:
  PlainLocale();
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;
  ~PlainLocale();

 private:
  locale_t outer_;
};

/// A Lua coroutine that runs one call. It is safe from garbage collection while this object lives.
class LuaThread {
 public:
  LuaThread(Sandbox& sandbox, ScriptId script);
  LuaThread(const LuaThread&) = delete;
  LuaThread& operator=(const LuaThread&) = delete;
  ~LuaThread();

  lua_State* stack() const { return stack_; }
  Budget& budget() { return state_.budget; }

  /// Calls `work`, which may use the functions below. Turns an InputError into a ScriptError that
  /// names the script's current line.
  auto run(EngineLink& engine, const auto& work) {
    const PlainLocale locale;
    state_.engine = &engine;
    try {
      return work();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  /// Leaves a fresh table of the script's globals as the only value on the stack.
  void run_top_level();
  /// Replaces the globals with one of their functions, whose name may be `table.function`.
  void select_function(std::string_view name);
  /// Starts or resumes the coroutine with values from the stack. Returns whether it has ended.
  bool resume(int arguments);

 private:
  [[noreturn]] void fail(std::string_view message) const;

  Sandbox& sandbox_;
  ScriptId script_;
  lua_State* stack_ = nullptr;
  int registry_ref_ = 0;
  CallState state_;
};

}  // namespace throng::script
