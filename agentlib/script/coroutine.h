#pragma once

#include "agentlib/script/call.h"
#include "agentlib/script/sandbox.h"

namespace throng::script {

/// One call of a script function, which can be suspended. Lua cannot serialise a coroutine, so this
/// class logs the engine's answers, and after a restore replays the function against the log.
class Coroutine {
 public:
  Coroutine() = default;
  /// A function inside a script's table is named `table.function`. It receives the named handles,
  /// of which there must be at least one, followed by the arguments.
  Coroutine(ScriptId script, std::string function, std::vector<std::string> handles,
            std::vector<Value> arguments = {})
      : script_(script),
        function_(std::move(function)),
        handles_(std::move(handles)),
        arguments_(std::move(arguments)) {}

  /// Starts the coroutine, or resumes it with `answer`. Returns whether it has ended. Throws
  /// ScriptError. The coroutine must not outlive the sandbox.
  bool resume(Sandbox& sandbox, Host& host, Value answer = {});

  /// Rebinds to the same script in another sandbox, where it continues as after a restore.
  void rebind(ScriptId script) {
    script_ = script;
    thread_.reset();
    calls_made_ = 0;
    usage_ = {};
  }

  /// The function's return value, once it has ended. Throws ScriptError unless it is plain data.
  Value result() const { return thread_->result(); }

  THRONG_FIELDS(script_, function_, handles_, arguments_, log_);

 private:
  struct Answer {
    Value value;
    bool was_awaited = false;

    THRONG_FIELDS(value, was_awaited);
  };

  bool call_engine(lua_State* stack, Host& host);

  ScriptId script_;
  std::string function_;
  std::vector<std::string> handles_;
  std::vector<Value> arguments_;
  std::vector<Answer> log_;

  // These members are rebuilt by replaying the log.
  std::unique_ptr<Sandbox::Thread> thread_;
  std::size_t calls_made_ = 0;
  ResourceUsage usage_;
};

}  // namespace throng::script
