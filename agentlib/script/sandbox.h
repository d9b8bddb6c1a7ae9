#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "agentlib/script/block_pool.h"
#include "agentlib/script/value.h"
#include "base/error.h"
#include "base/id.h"

struct lua_State;

namespace throng::script {

using ScriptId = Id<struct ScriptTag>;

/// A script is at fault. The message starts with its file and line.
class ScriptError : public InputError {
 public:
  using InputError::InputError;
};

/// All are counts, so that a script fails at the same point on every run.
namespace limits {
inline constexpr std::uint32_t instructions_at_a_time = 200'000;
/// These three are for one call of a function, with all its waits.
inline constexpr std::uint32_t instructions = 5'000'000;
inline constexpr std::size_t memory = 8 << 20;
inline constexpr std::size_t engine_calls = 10'000;
inline constexpr std::size_t text = 64 << 10;
/// A table's entries, or the stack.
inline constexpr std::size_t block = 4 << 20;
/// A last defence. It alone depends on when the collector ran.
inline constexpr std::size_t memory_of_all = std::size_t{2} << 30;
}  // namespace limits

/// What one call has used up.
struct Expenses {
  std::uint32_t instructions = 0;
  std::size_t memory = 0;
};

/// A Lua interpreter in which scripts can compute, and reach nothing but the handles that they are
/// given. Every call gets a fresh copy of its script, so none can hide state from a checkpoint.
class Sandbox {
 public:
  /// By a handle's name, the names of its methods.
  using Methods = std::map<std::string, std::vector<std::string>>;

  explicit Sandbox(const Methods& methods);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  /// Throws ScriptError.
  ScriptId compile(const std::string& file, const std::string& text);

  const std::set<std::string, std::less<>>& functions_of(ScriptId id) const {
    return scripts_[id].functions;
  }

  /// Its tables, each with those of its entries that are texts, and `true` for each function.
  const Value& tables_of(ScriptId id) const { return scripts_[id].tables; }

 private:
  friend class Coroutine;

  struct Script {
    std::string file;
    /// Its place in Lua's registry.
    int chunk = 0;
    std::set<std::string, std::less<>> functions;
    Value tables = Value::table();
  };

  /// One stretch of a script between two waits.
  struct Turn {
    Expenses& expenses;
    /// Given the script's stack, it leaves a result there and returns true, or else has it wait.
    std::function<bool(lua_State*)> call_engine;
    std::uint32_t instructions = 0;
    bool is_in_engine = false;
  };

  /// A coroutine of Lua's, which is kept from its collector for as long as this lives.
  class Thread {
   public:
    /// With the prelude's function of that name on its stack, and then the script.
    Thread(Sandbox& sandbox, const char* entry, ScriptId script);
    Thread(const Thread&) = delete;
    Thread& operator=(const Thread&) = delete;
    ~Thread();

    lua_State* stack() const { return stack_; }
    /// Returns whether it has ended. Throws ScriptError.
    bool resume(int arguments, Turn turn);
    Value result() const;

   private:
    Sandbox& sandbox_;
    ScriptId script_;
    lua_State* stack_ = nullptr;
    int anchor_ = 0;
  };

  /// What Lua calls.
  struct Callbacks;

  Turn* turn_ = nullptr;
  BlockPool blocks_;
  std::size_t bytes_held_ = 0;
  lua_State* lua_;
  int prelude_ = 0;
  /// Coroutines that have ended and can serve again, each with its place in Lua's registry.
  std::vector<std::pair<lua_State*, int>> idle_threads_;
  Table<ScriptId, Script> scripts_;
};

}  // namespace throng::script
