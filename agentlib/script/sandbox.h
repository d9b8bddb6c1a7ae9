#pragma once

#include <map>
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

  /// Call this for every script before running any. Throws ScriptError.
  ScriptId compile(const std::string& file, const std::string& text);

  const std::set<std::string, std::less<>>& functions_of(ScriptId id) const {
    return scripts_[id].functions;
  }

  /// The script's global tables, each with its string entries, and `true` for each function.
  const Value& tables_of(ScriptId id) const { return scripts_[id].tables; }
  /// The bytes that the script's waiting calls hold beyond their own shares.
  std::size_t memory_held_by(ScriptId id) const { return scripts_[id].memory_held; }

 private:
  friend class Coroutine;
  friend class LuaThread;

  struct Script {
    std::string file;
    /// The reference in the Lua registry of the function that runs the script's top level.
    int chunk = 0;
    std::set<std::string, std::less<>> functions;
    Value tables = Value::table();
    std::size_t memory_held = 0;
  };

  /// Pushes the compiled source, or else Lua's message, and returns whether it has compiled.
  bool load(const std::string& source);
  void read_outline(ScriptId id);

  BlockPool blocks_;
  lua_State* lua_;
  /// Finished coroutines that can be reused, each with its reference in the Lua registry.
  std::vector<std::pair<lua_State*, int>> idle_threads_;
  Table<ScriptId, Script> scripts_;
};

}  // namespace throng::script
