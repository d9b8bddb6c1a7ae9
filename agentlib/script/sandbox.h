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

/// An error in a script. The message starts with the file and line.
class ScriptError : public InputError {
 public:
  using InputError::InputError;
};

/// All limits are counts rather than times, so a script fails at the same point on every run.
namespace limits {
inline constexpr std::uint32_t instructions_per_slice = 200'000;
/// These three limits apply to one call of a function, across all its waits.
inline constexpr std::uint32_t instructions = 5'000'000;
inline constexpr std::size_t memory = 8 << 20;
inline constexpr std::size_t engine_calls = 10'000;
inline constexpr std::size_t text = 64 << 10;
/// The size limit for one table's entries, or for the stack.
inline constexpr std::size_t block = 4 << 20;
/// A last resort. It is the only limit that depends on when the garbage collector ran.
inline constexpr std::size_t total_memory = std::size_t{2} << 30;
}  // namespace limits

/// How much of its limits one call of a function has used.
struct ResourceUsage {
  std::uint32_t instructions = 0;
  std::size_t memory = 0;
};

// Conversion of values to and from Lua. Provided that allocation succeeds, none of these functions
// raises a Lua error, which would skip destructors.

/// A whole number is pushed as a Lua integer.
void push_value(lua_State* lua, const Value& value);
/// Throws InputError if the value is not plain data or is too large.
Value read_value(lua_State* lua, int index);
/// Whether the stack holds no table with a metatable at any depth, no table or function as a key,
/// and only a few entries in total. The answer does not depend on the order of the keys.
bool holds_only_small_plain_values(lua_State* lua);

/// A Lua interpreter in which scripts can reach nothing but the handles that they are given. Every
/// call gets a fresh copy of its script, so no script can hide state from a checkpoint.
class Sandbox {
 public:
  /// Maps each handle's name to the names of its methods.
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

  /// The script's global tables, each with its string entries, and `true` for each function.
  const Value& tables_of(ScriptId id) const { return scripts_[id].tables; }

 private:
  friend class Coroutine;

  struct Script {
    std::string file;
    /// The compiled chunk's reference in the Lua registry.
    int chunk = 0;
    std::set<std::string, std::less<>> functions;
    Value tables = Value::table();
  };

  /// One run of a script between two waits.
  struct Slice {
    ResourceUsage& usage;
    /// Either pushes a result onto the stack and returns true, or returns false to suspend.
    std::function<bool(lua_State*)> call_engine;
    std::uint32_t instructions = 0;
    bool is_in_engine = false;
  };

  /// A Lua coroutine, which is protected from garbage collection while this object lives.
  class Thread {
   public:
    /// Pushes the prelude's function `entry` onto the new stack, followed by the script.
    Thread(Sandbox& sandbox, const char* entry, ScriptId script);
    Thread(const Thread&) = delete;
    Thread& operator=(const Thread&) = delete;
    ~Thread();

    lua_State* stack() const { return stack_; }
    /// Returns whether the coroutine has ended. Throws ScriptError.
    bool resume(int arguments, Slice slice);
    Value result() const;

   private:
    Sandbox& sandbox_;
    ScriptId script_;
    lua_State* stack_ = nullptr;
    int registry_ref_ = 0;
  };

  /// The C functions that Lua calls.
  struct Callbacks;

  Slice* slice_ = nullptr;
  BlockPool blocks_;
  std::size_t bytes_held_ = 0;
  lua_State* lua_;
  int prelude_ = 0;
  /// Finished coroutines that can be reused, each with its reference in the Lua registry.
  std::vector<std::pair<lua_State*, int>> idle_threads_;
  Table<ScriptId, Script> scripts_;
};

}  // namespace throng::script
