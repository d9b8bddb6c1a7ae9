#pragma once

#include <optional>
#include <span>

#include "agentlib/script/sandbox.h"
#include "agentlib/script/value.h"

namespace throng::script {

/// What a script asks of the engine.
struct Call {
  enum class Kind : std::uint8_t {
    /// `handle:name(arguments)`.
    method,
    /// `handle.name`, with the arguments as further keys. For a table, an empty one is the answer.
    get,
    /// The same, with the new value as the last argument.
    set,
    /// Like `get`, for the whole table.
    copy,
    /// Like `get`, for a table's length.
    length,
    /// A number from 0 to just under 1.
    random,
  };

  Kind kind = Kind::method;
  std::string_view handle;
  std::string_view name;
  std::span<const Value> arguments;
  /// How many calls the coroutine has made before.
  std::uint32_t number = 0;
};

/// The engine, as a script sees it.
class Host {
 public:
  /// Nothing has the script wait until it is resumed. An InputError fails it at its line.
  virtual std::optional<Value> answer(const Call& call) = 0;

 protected:
  ~Host() = default;
};

/// One call of a script's function, which can wait. Lua cannot save a coroutine, so this keeps the
/// engine's answers instead, and once it has been restored runs the function again against them.
class Coroutine {
 public:
  Coroutine() = default;
  /// The function gets the handles with those names, and then the arguments.
  Coroutine(ScriptId script, std::string function, std::vector<std::string> handles,
            std::vector<Value> arguments = {})
      : script_(script),
        function_(std::move(function)),
        handles_(std::move(handles)),
        arguments_(std::move(arguments)) {}

  /// Starts it, or ends its wait with that answer. Returns whether it has ended. Throws
  /// ScriptError. It must not outlive the sandbox.
  bool resume(Sandbox& sandbox, Host& host, Value answer = {});

  static auto fields(auto& self) {
    return std::tie(self.script_, self.function_, self.handles_, self.arguments_, self.log_);
  }

 private:
  struct Answer {
    Value value;
    bool was_awaited = false;

    static auto fields(auto& self) { return std::tie(self.value, self.was_awaited); }
  };

  /// Returns how many values it has put on the stack.
  int begin(Sandbox& sandbox);
  bool call_engine(lua_State* stack, Host& host);

  ScriptId script_;
  std::string function_;
  std::vector<std::string> handles_;
  std::vector<Value> arguments_;
  std::vector<Answer> log_;

  // These follow from the log.
  std::unique_ptr<Sandbox::Thread> thread_;
  std::size_t calls_made_ = 0;
  Expenses expenses_;
};

}  // namespace throng::script
